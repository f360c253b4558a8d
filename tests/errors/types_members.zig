const Light = struct { colour: u32, power: f32 };
const Mode = enum { fast, exact };
const Either = union(enum) { a: u8, b: u8 };
export fn fault1() void {
    _ = Light{ .colour = 1 };
}
export fn fault2() void {
    const light: Light = undefined;
    _ = light.color;
}
export fn fault3() void {
    const mode: Mode = .exakt;
    _ = mode;
}
export fn fault4() void {
    const either: Either = .{ .a = 1 };
    _ = either.b;
}
export fn fault5() void {
    const items = [_]u8{ 1, 2 };
    _ = items[2];
}
export fn fault6() void {
    var v: @Vector(2, u8) = @splat(0);
    v[v[0]] = 1;
}
export fn fault7() void {
    _ = @import("std").fs;
}
export fn fault8() void {
    _ = @import("nowhere");
}
