const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const Inner = extern struct { value: u32 };
const Settings = extern struct { count: u32, inner: Inner };
const settings = @extern(*addrspace(.uniform) const Settings, .{ .name = "settings", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });

export fn main() callconv(.kernel) void {
    out.data[0] = settings.inner.value;
}
