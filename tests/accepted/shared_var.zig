// A workgroup variable declared with var.
const std = @import("std");
const Words = extern struct { w: @SpirvType(.{ .runtime_array = u32 }) };
const buf = @extern(*addrspace(.storage_buffer) Words, .{ .name = "buf", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
var tile: [4]u32 addrspace(.shared) = undefined;
export fn main() callconv(.{ .spirv_kernel = .{ .x = 1, .y = 1, .z = 1 } }) void {
    tile[std.spirv.local_invocation_id[0]] = buf.w[0];
    std.spirv.workgroupBarrier();
    buf.w[1] = tile[0];
}
