export fn fault1() void {
    _ = @as(u8, 200) + 100;
}
export fn fault2() void {
    var a: i32 = 1;
    a = a / 2;
}
export fn fault3() void {
    _ = 1 / 0;
}
export fn fault4() void {
    _ = @as(u8, 1) << 8;
}
export fn fault5() void {
    _ = @as(u8, undefined) + 1;
}
export fn fault6() void {
    _ = @intCast(1);
}
export fn fault7() void {
    _ = @as(u16, @bitCast(@as(u8, 1)));
}
export fn fault8() void {
    var a: f128 = 1;
    a = @sin(a);
}
export fn fault9() void {
    _ = "a"[0..1].*[0..] < 1;
}
