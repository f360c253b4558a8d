const Words = extern struct { first: u32 };
const shared_binding: @import("std").lang.ExternOptions.Decoration = .{ .descriptor = .{ .set = 1, .binding = 2 } };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = shared_binding });
const alias = @extern(*addrspace(.storage_buffer) const Words, .{ .name = "alias", .decoration = shared_binding });
const settings = @extern(*addrspace(.uniform) const Words, .{ .name = "settings", .decoration = shared_binding });

export fn main() callconv(.kernel) void {
    out.first += alias.first;
    out.first += settings.first;
}
