const Link = extern struct { value: u32, next: *u32 };
const link = @extern(*addrspace(.storage_buffer) Link, .{ .name = "link", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

export fn main() callconv(.kernel) void {
    link.value = 1;
}
