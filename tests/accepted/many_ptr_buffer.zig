// A buffer is walked through a many-item pointer.
// flags: -mcpu vulkan_v1_2+variable_pointers
const Words = extern struct { w: @SpirvType(.{ .runtime_array = u32 }) };
const buf = @extern(*addrspace(.storage_buffer) Words, .{ .name = "buf", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
fn total(items: []addrspace(.storage_buffer) const u32) u32 {
    var t: u32 = 0;
    for (items) |x| t +%= x;
    return t;
}
const Blk = extern struct { v: [16]u32 };
const blk = @extern(*addrspace(.storage_buffer) const Blk, .{ .name = "blk", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });
export fn main() callconv(.{ .spirv_kernel = .{ .x = 1, .y = 1, .z = 1 } }) void {
    buf.w[0] = total(blk.v[0..buf.w[1]]);
}
