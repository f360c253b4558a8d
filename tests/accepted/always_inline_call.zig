// @call with .always_inline.
const std = @import("std");
const Img = @SpirvType(.{ .image = .{ .usage = .{ .storage = f32 }, .format = .rgba32f, .dim = .@"2d", .depth = .not_depth, .access = .unknown, .arrayed = false, .multisampled = false } });
const out = @extern(*addrspace(.constant) const Img, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
export fn main() callconv(.{ .spirv_kernel = .{ .x = 1, .y = 1, .z = 1 } }) void {
    @call(.always_inline, std.spirv.imageWrite, .{ out, u32, @Vector(2, u32){ 1, 2 }, @Vector(4, f32){ 0, 1, 0, 1 } });
}
