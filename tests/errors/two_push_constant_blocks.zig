const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const first = @extern(*addrspace(.push_constant) const Words, .{ .name = "first" });
const second = @extern(*addrspace(.push_constant) const Words, .{ .name = "second" });

export fn main() callconv(.kernel) void {
    out.data[0] = first.data[0] + second.data[0];
}
