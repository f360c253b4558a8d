fn Pair(comptime T: type) type {
    if (@sizeOf(T) > 4) @compileError("too large: " ++ @typeName(T));
    return [2]T;
}
fn twice(x: anytype) @TypeOf(x) {
    return x + x;
}
const Loop = struct { inner: Loop };
const first = second;
const second = first;
export fn fault1() void {
    _ = Pair(u64);
}
export fn fault2() void {
    _ = twice(true);
}
export fn fault3() void {
    _ = @sizeOf(Loop);
}
export fn fault4() void {
    _ = first;
}
export fn fault5() void {
    comptime while (true) {};
}
export fn fault6() void {
    var n: usize = 1;
    _ = [(&n).*]u8;
}
export fn fault7() void {
    @compileLog(1 + 2, "text");
}
export fn fault8() void {
    var x: u8 = 1;
    _ = @import("std").math.maxInt(@TypeOf(&x));
}
