const gpu = @import("shader");
const uv = gpu.input(f32, "uv", .{ .location = 0 });
const shade = gpu.output(f32, "shade", .{ .location = 0 });

fn slope(x: f32) f32 {
    return if (x < 1) x else gpu.dFdx(slope(x / 2));
}

export fn main() callconv(gpu.fragment) void {
    shade.* = slope(uv.*);
}
