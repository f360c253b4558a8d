// A constant index into workgroup memory.
const std = @import("std");
const Words = extern struct { w: @SpirvType(.{ .runtime_array = u32 }) };
const buf = @extern(*addrspace(.storage_buffer) Words, .{ .name = "buf", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const tile = @extern(*addrspace(.shared) [4]u32, .{ .name = "tile" });
export fn main() callconv(.{ .spirv_kernel = .{ .x = 1, .y = 1, .z = 1 } }) void {
    tile[0] = buf.w[0];
    std.spirv.workgroupBarrier();
    buf.w[1] = tile[0];
}
