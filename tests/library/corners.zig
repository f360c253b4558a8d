//! The vertex shader before each fragment shader. Each corner has another `w`, so that the kinds of interpolation differ.

const gpu = @import("shader");

export fn main() callconv(gpu.vertex) void {
    const corner = ([3]gpu.Vec3{ .{ 0, 0, 1 }, .{ 2, 0, 1.5 }, .{ 0, 2, 2 } })[gpu.vertex_index + gpu.instance_index];
    // No edge is upright or level: clipping such an edge, lavapipe makes NaNs of `no_perspective` inputs.
    const x, const y = .{ 3 * corner[0] + corner[1] / 8 - 1.5, 3 * corner[1] + corner[0] / 8 - 1.5 };
    gpu.position.* = gpu.scale(gpu.vec4(x, y, 0, 1), corner[2]);
    gpu.output(gpu.Vec2, "to_uv", .{ .location = 0 }).* = gpu.swizzle(corner, .xy);
    gpu.output(gpu.Vec2, "to_linear", .{ .location = 1 }).* = gpu.swizzle(corner, .xy);
    gpu.output(gpu.Vec2, "to_level", .{ .location = 2 }).* = gpu.swizzle(corner, .zy);
    gpu.output(gpu.Vec2, "to_centred", .{ .location = 3 }).* = gpu.swizzle(corner, .yx);
}
