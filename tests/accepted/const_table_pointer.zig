// A pointer to a constant table.
const Words = extern struct { w: @SpirvType(.{ .runtime_array = u32 }) };
const buf = @extern(*addrspace(.storage_buffer) Words, .{ .name = "buf", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const primes = [_]u32{ 2, 3, 5, 7 };
fn pick(t: *const [4]u32, i: u32) u32 {
    return t[i & 3];
}
export fn main() callconv(.{ .spirv_kernel = .{ .x = 1, .y = 1, .z = 1 } }) void {
    buf.w[0] = pick(&primes, buf.w[1]);
}
