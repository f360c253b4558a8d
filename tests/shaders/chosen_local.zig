//! A pointer to one of two locals, which only private memory can serve.

const Words = extern struct { data: [4]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{
    .name = "out",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } },
});

export fn main() callconv(.kernel) void {
    var even: u32 = 0;
    var odd: u32 = 0;
    const chosen = if (out.data[0] % 2 == 0) &even else &odd;
    chosen.* += 1;
    out.data[1] = even * 2 + odd;
}
