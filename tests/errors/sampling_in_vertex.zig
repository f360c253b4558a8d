const std = @import("std");
const Image = @SpirvType(.{ .image = .{
    .usage = .{ .sampled = f32 },
    .format = .unknown,
    .dim = .@"2d",
    .depth = .not_depth,
    .access = .unknown,
    .arrayed = false,
    .multisampled = false,
} });
const Texture = @SpirvType(.{ .sampled_image = Image });
const texture = @extern(*addrspace(.constant) const Texture, .{ .name = "texture", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

export fn main() callconv(.spirv_vertex) void {
    std.spirv.position_out.* = std.spirv.imageSampleImplicitLod(texture, .{ 0, 0 });
}
