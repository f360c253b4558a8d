// flags:
// has: NonReadable
// has: StorageImageWriteWithoutFormat
const std = @import("std");
const Canvas = @SpirvType(.{ .image = .{
    .usage = .{ .storage = f32 },
    .format = .unknown,
    .dim = .@"2d",
    .depth = .not_depth,
    .access = .write_only,
    .arrayed = false,
    .multisampled = false,
} });
const canvas = @extern(*addrspace(.constant) const Canvas, .{ .name = "canvas", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

export fn main() callconv(.kernel) void {
    std.spirv.imageWrite(canvas, u32, .{ 1, 2 }, .{ 0, 1, 0, 1 });
}
