const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const other = @extern(*addrspace(.storage_buffer) Words, .{ .name = "other", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });

export fn main() callconv(.kernel) void {
    const chosen = if (out.data[0] == 0) out else other;
    chosen.data[1] = 5;
}
