const std = @import("std");
const V4 = @Vector(4, f32);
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
const day = @extern(*addrspace(.constant) const Texture, .{ .name = "day", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const night = @extern(*addrspace(.constant) const Texture, .{ .name = "night", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });
const colour = @extern(*addrspace(.output) V4, .{ .name = "colour", .decoration = .{ .location = 0 } });

export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    const sky = if (std.spirv.frag_coord[0] < 9) day else night;
    colour.* = std.spirv.imageSampleImplicitLod(sky, .{ 0, 0 });
}
