// flags: --layout std430
// has: ArrayStride 4
const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const settings = @extern(*addrspace(.uniform) const Words, .{ .name = "settings", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });

export fn main() callconv(.kernel) void {
    out.data[0] = settings.data[out.data[1]];
}
