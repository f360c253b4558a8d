// flags:
// has: zig_errors::Empty:too%20large
const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

fn checked(x: u32) !u32 {
    if (x == 0) return error.Empty;
    return if (x > 9) error.@"too large" else x;
}

export fn main() callconv(.kernel) void {
    out.data[0] = checked(out.data[1]) catch |err| @intFromError(err);
}
