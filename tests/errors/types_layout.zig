export fn fault1() void {
    _ = @sizeOf(extern struct { text: []const u8 });
}
export fn fault2() void {
    _ = @sizeOf(packed struct(u8) { a: u3 });
}
export fn fault3() void {
    _ = @sizeOf(enum(u1) { a, b, c });
}
export fn fault4() void {
    _ = @sizeOf(union(enum { a, b }) { a: u8 });
}
export fn fault5() void {
    _ = *align(3) u8;
}
export fn fault6() void {
    _ = @Struct(.auto, null, &.{ "a", "a" }, &.{ u8, u8 }, &@splat(.{}));
}
