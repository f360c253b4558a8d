// @clz in a shader.
const Words = extern struct { w: @SpirvType(.{ .runtime_array = u32 }) };
const buf = @extern(*addrspace(.storage_buffer) Words, .{ .name = "buf", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
export fn main() callconv(.{ .spirv_kernel = .{ .x = 1, .y = 1, .z = 1 } }) void {
    buf.w[0] = @clz(buf.w[1]);
}
