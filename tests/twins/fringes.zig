//! Colour fringes, bloom, a filmic curve, a vignette and grain.

const gpu = @import("shader");
const mul = gpu.mul;

const scene = gpu.texture("scene", .{ .binding = 0 });
const settings = gpu.pushConstants(struct { exposure: f32, bloom: f32, fringe: f32, vignette: f32 }, "settings");
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

const weights = [_]f32{ 0.06, 0.24, 0.4, 0.24, 0.06 };

fn luminance(light: gpu.Vec3) f32 {
    return gpu.dot(light, .{ 0.2126, 0.7152, 0.0722 });
}

fn filmic(x: gpu.Vec3) gpu.Vec3 {
    return gpu.saturate(x * gpu.fma(x, 2.51, 0.03) / gpu.fma(x, gpu.fma(x, 2.43, 0.59), 0.14));
}

export fn main() callconv(gpu.fragment) void {
    const size = gpu.float(scene.size(0));
    const pixel = gpu.xy(gpu.frag_coord);
    const uv = pixel / size;
    const centred = gpu.sub(uv, 0.5);
    const shift = mul(centred, settings.fringe);
    var light = gpu.vec3(scene.sample(uv + shift)[0], scene.sample(uv)[1], scene.sample(uv - shift)[2]);

    for (weights, 0..) |row, y| {
        for (weights, 0..) |column, x| {
            const tap = gpu.rgb(scene.sample(uv + gpu.sub(gpu.vec(.{ x, y }), 2) / size));
            light += mul(tap, row * column * settings.bloom * gpu.smoothstep(0.5, 1, luminance(tap)));
        }
    }

    light = filmic(mul(light, settings.exposure));
    light = gpu.mix(luminance(light), light, 1.2);
    const shade = 1 - settings.vignette * gpu.dot(centred, centred);
    const grain = gpu.fract(gpu.dot(pixel, .{ 0.375, 0.625 })) - 0.5;
    colour.* = gpu.join(gpu.add(gpu.pow(gpu.max(mul(light, shade), 0), 1.0 / 2.2), grain * 0.02), 1);
}
