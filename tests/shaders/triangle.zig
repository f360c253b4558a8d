//! Draws a triangle with a texture on it.

const std = @import("std");

const Vec2 = @Vector(2, f32);
const Vec4 = @Vector(4, f32);
const Texture = @SpirvType(.{ .sampled_image = @SpirvType(.{ .image = .{
    .usage = .{ .sampled = f32 },
    .format = .unknown,
    .dim = .@"2d",
    .depth = .not_depth,
    .access = .unknown,
    .arrayed = false,
    .multisampled = false,
} }) });

const corner = @extern(*addrspace(.input) const Vec2, .{ .name = "corner", .decoration = .{ .location = 0 } });
const position = @extern(*addrspace(.output) Vec4, .{ .name = "position" });
const uv_out = @extern(*addrspace(.output) Vec2, .{ .name = "uv_out", .decoration = .{ .location = 0 } });

export fn vertex() callconv(.spirv_vertex) void {
    position.* = .{ corner[0], corner[1], 0, 1 };
    uv_out.* = corner.* * @as(Vec2, @splat(0.5)) + @as(Vec2, @splat(0.5));
}

const uv = @extern(*addrspace(.input) const Vec2, .{ .name = "uv", .decoration = .{ .location = 0 } });
const colour = @extern(*addrspace(.output) Vec4, .{ .name = "colour", .decoration = .{ .location = 0 } });
const texture = @extern(*addrspace(.constant) const Texture, .{ .name = "texture", .decoration = .{ .descriptor = .{ .set = 1, .binding = 2 } } });

export fn fragment() callconv(.{ .spirv_fragment = .{} }) void {
    colour.* = std.spirv.imageSampleImplicitLod(texture, uv.*);
}
