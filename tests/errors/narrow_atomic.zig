const Flags = extern struct { byte: u8 };
const flags = @extern(*addrspace(.storage_buffer) Flags, .{ .name = "flags", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

export fn main() callconv(.kernel) void {
    _ = @atomicRmw(u8, &flags.byte, .Add, 1, .monotonic);
}
