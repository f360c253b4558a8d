const Counter = extern struct {
    count: u32,
    fn bump(self: *Counter) void {
        self.count += 1;
    }
};
const buffer = @extern(*addrspace(.storage_buffer) Counter, .{ .name = "b", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const uniforms = @extern(*addrspace(.uniform) Counter, .{ .name = "u", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });
fn nothing() void {}
export fn fault1() void {
    buffer.bump();
}
export fn fault2() void {
    uniforms.count = 1;
}
export fn fault3() void {
    var x: u8 = 0;
    _ = @intFromPtr(&x);
}
export fn fault4() void {
    var items: [2]u8 = undefined;
    var many: [*]u8 = &items;
    many -= 1;
}
export fn fault5() void {
    var callee = &nothing;
    (&callee).*();
}
export fn fault6() void {
    _ = *addrspace(.physical_storage_buffer) u8;
}
