export fn fault1() void {
    const x: u8 = 256;
    _ = x;
}
export fn fault2() void {
    var wide: u32 = 1;
    const narrow: u8 = (&wide).*;
    _ = narrow;
}
export fn fault3() void {
    const x: f32 = 16777217;
    _ = x;
}
export fn fault4() void {
    const x: u32 = 1.5;
    _ = x;
}
export fn fault5() void {
    const items = [_]u8{1};
    const slice: []const u8 = items;
    _ = slice;
}
export fn fault6() void {
    var on = true;
    const mixed = if ((&on).*) @as(u8, 1) else true;
    _ = mixed;
}
export fn fault7() void {
    var v: @Vector(2, f32) = @splat(1);
    v = v * 2;
}
export fn fault8() void {
    const x: u8 = 1;
    const p: *u8 = &x;
    _ = p;
}
