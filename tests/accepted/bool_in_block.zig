// A bool in push constants.
const Words = extern struct { w: @SpirvType(.{ .runtime_array = u32 }) };
const buf = @extern(*addrspace(.storage_buffer) Words, .{ .name = "buf", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const Blk = extern struct { on: bool, n: u32 };
const blk = @extern(*addrspace(.push_constant) const Blk, .{ .name = "blk" });
export fn main() callconv(.{ .spirv_kernel = .{ .x = 1, .y = 1, .z = 1 } }) void {
    if (blk.on) buf.w[0] = blk.n;
}
