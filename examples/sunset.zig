//! zspv run examples/sunset.zig --size 640x360 -o sunset.png

const gpu = @import("shader");
const vec3 = gpu.vec3;

const uv = gpu.input(gpu.Vec2, "uv", .{ .location = 0 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

export fn main() callconv(gpu.fragment) void {
    const point = uv.* * gpu.vec2(16.0 / 9.0, 1);
    const sun = gpu.distance(point, .{ 1.15, 0.36 });
    var rgb = gpu.mix(vec3(0.2, 0.16, 0.42), vec3(1, 0.55, 0.3), point[1] * 1.7);
    rgb = gpu.mix(rgb, vec3(1, 0.93, 0.7), @min(1, @exp(-9 * sun) + gpu.smoothstep(-0.1, -0.096, -sun)));

    for ([_]f32{ 0, 0.25, 0.5, 0.75, 1 }) |near| {
        var ridge = 0.5 + 0.36 * near;
        for ([_]f32{ 2.3, 5.1, 11.7, 27, 61 }) |frequency| {
            ridge += 0.13 * @sin(frequency * (point[0] + 7 * near) + 1) / frequency;
        }
        const rock = gpu.mix(vec3(0.8, 0.38, 0.38), vec3(0.07, 0.05, 0.16), @sqrt(near));
        const haze = gpu.mix(rock, vec3(0.95, 0.5, 0.4), (point[1] - ridge) * 1.6 * (1 - near));
        rgb = gpu.mix(rgb, haze, gpu.smoothstep(0, 0.004, point[1] - ridge));
    }
    colour.* = gpu.join(rgb, 1);
}
