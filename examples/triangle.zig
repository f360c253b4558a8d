//! A vertex shader and a fragment shader in one module.
//!
//! zspv run examples/triangle.zig -o triangle.png

const gpu = @import("shader");

const corners = [3]gpu.Vec2{ .{ 0, -0.8 }, .{ 0.6, 0.8 }, .{ -0.6, 0.8 } };
const tints = [3]gpu.Vec3{ .{ 1, 0, 0 }, .{ 0, 1, 0 }, .{ 0, 0, 1 } };

const tint_out = gpu.output(gpu.Vec3, "tint_out", .{ .location = 0 });

export fn vertex() callconv(gpu.vertex) void {
    gpu.position.* = gpu.join(corners[gpu.vertex_index], gpu.vec2(0, 1));
    tint_out.* = tints[gpu.vertex_index];
}

const tint = gpu.input(gpu.Vec3, "tint", .{ .location = 0 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

export fn fragment() callconv(gpu.fragment) void {
    colour.* = gpu.join(tint.*, 1);
}
