//! The shader.

const gpu = @import("shader");

const light = gpu.uniform(@import("light.zig").Light, "light", .{ .binding = 0 });
const normal = gpu.input(gpu.Vec3, "normal", .{ .location = 0 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

export fn main() callconv(gpu.fragment) void {
    const brightness = light.brightness(normal.*);
    colour.* = .{ brightness, brightness, brightness, 1 };
}
