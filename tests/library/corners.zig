//! The vertex shader before each fragment shader. Each corner has another `w`, so that the kinds of interpolation differ.

const gpu = @import("shader");

export fn main() callconv(gpu.vertex) void {
    // Two triangles that need no clipping, in which lavapipe makes NaNs of `no_perspective` inputs.
    const square = [4]gpu.Vec3{ .{ 0, 0, 1 }, .{ 1, 0, 1.5 }, .{ 0, 1, 2 }, .{ 1, 1, 1.25 } };
    const corner = square[gpu.vertex_index % 3 + gpu.vertex_index / 3 + gpu.instance_index];
    gpu.position.* = gpu.scale(gpu.vec4(2 * corner[0] - 1, 2 * corner[1] - 1, 0, 1), corner[2]);
    gpu.output(gpu.Vec2, "to_uv", .{ .location = 0 }).* = gpu.swizzle(corner, .xy);
    gpu.output(gpu.Vec2, "to_linear", .{ .location = 1 }).* = gpu.swizzle(corner, .xy);
    gpu.output(gpu.Vec2, "to_level", .{ .location = 2 }).* = gpu.swizzle(corner, .zy);
    gpu.output(gpu.Vec2, "to_centred", .{ .location = 3 }).* = gpu.swizzle(corner, .yx);
}
