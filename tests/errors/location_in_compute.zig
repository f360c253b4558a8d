const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const seed = @extern(*addrspace(.input) const u32, .{ .name = "seed", .decoration = .{ .location = 0 } });

export fn main() callconv(.kernel) void {
    out.data[0] = seed.*;
}
