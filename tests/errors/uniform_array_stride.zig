// An array of scalars in a uniform block breaks std140.
const Words = extern struct { w: @SpirvType(.{ .runtime_array = u32 }) };
const buf = @extern(*addrspace(.storage_buffer) Words, .{ .name = "buf", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const Blk = extern struct { w: [4]u32 };
const blk = @extern(*addrspace(.uniform) const Blk, .{ .name = "blk", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });
export fn main() callconv(.{ .spirv_kernel = .{ .x = 1, .y = 1, .z = 1 } }) void {
    buf.w[0] = blk.w[buf.w[1] & 3];
}
