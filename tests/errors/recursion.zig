const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

fn even(n: u32) bool {
    return n == 0 or odd(n - 1);
}

fn odd(n: u32) bool {
    return n != 0 and even(n - 1);
}

export fn main() callconv(.kernel) void {
    out.data[0] = @intFromBool(even(out.data[1]));
}
