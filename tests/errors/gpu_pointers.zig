const Counter = extern struct { count: u32 };
const buffer = @extern(*addrspace(.storage_buffer) Counter, .{ .name = "b", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const uniforms = @extern(*addrspace(.uniform) Counter, .{ .name = "u", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });
export fn fault1() void {
    const shared: *addrspace(.shared) Counter = buffer;
    _ = shared;
}
export fn fault2() void {
    uniforms.count = 1;
}
export fn fault3() void {
    var own: Counter = .{ .count = 0 };
    const stored: *addrspace(.storage_buffer) Counter = &own;
    _ = stored;
}
export fn fault4() void {
    _ = *addrspace(.physical_storage_buffer) u8;
}
