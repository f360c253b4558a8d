//! Writes each texel's coordinates, scaled by a specialization constant and offset by a push constant.

const std = @import("std");

const Image = @SpirvType(.{ .image = .{
    .usage = .{ .storage = u32 },
    .format = .rgba32u,
    .dim = .@"2d",
    .depth = .not_depth,
    .access = .unknown,
    .arrayed = false,
    .multisampled = false,
} });
const image = @extern(*addrspace(.constant) const Image, .{ .name = "image", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const settings = @extern(*addrspace(.push_constant) const extern struct { offset: u32 }, .{ .name = "settings" });

export fn main() callconv(.{ .spirv_kernel = .{ .x = 2, .y = 2, .z = 1 } }) void {
    const id = std.spirv.global_invocation_id;
    const scale = std.spirv.specConst(u32, 1, 7);
    std.spirv.imageWrite(image, u32, .{ id[0], id[1] }, .{ id[0] * scale, id[1] * scale, settings.offset, 0 });
}
