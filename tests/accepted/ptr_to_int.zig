// A device pointer becomes an integer.
// flags: -target spirv64-vulkan -mcpu vulkan_v1_2+int64
const Words = extern struct { w: @SpirvType(.{ .runtime_array = u32 }) };
const buf = @extern(*addrspace(.storage_buffer) Words, .{ .name = "buf", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const Blk = extern struct { addr: u64 };
const blk = @extern(*addrspace(.push_constant) const Blk, .{ .name = "blk" });
export fn main() callconv(.{ .spirv_kernel = .{ .x = 1, .y = 1, .z = 1 } }) void {
    const p: *addrspace(.physical_storage_buffer) u32 = @ptrFromInt(blk.addr);
    p.* = 1;
    buf.w[0] = @truncate(@intFromPtr(p));
}
