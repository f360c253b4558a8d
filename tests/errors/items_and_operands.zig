// Each error is at the item or the operand that must change.
const Blend = enum { over, under };
const Never = enum(noreturn) {};
fn weigh(_: f32, _: u8) void {}
extern fn trace(level: u8, ...) void;
var settings = .{ .taps = @as(u32, 4) };

export fn joined() void {
    _ = [1]Blend{.over} ++ .{ .under, .beside };
}
export fn spread() void {
    @call(.auto, weigh, .{ 0.5, 256 });
}
export fn fixedArgument() void {
    trace(true, 1);
}
export fn arrayMethod(taps: *[4]f32) void {
    taps.reverse();
}
export fn grouped(x: u32) void {
    (x * 2);
}
export fn noValues() void {
    _ = @as(Never, @fromBackingInt(3));
}
export fn tooBright() u8 {
    return @intFromFloat(256);
}
export fn ranged(blend: u8) void {
    switch (@as(Blend, @enumFromInt(blend))) {
        .over....under => {},
    }
}
export fn returned() f32 {
    return error.Clipped;
}
export fn stored(taps: u32) void {
    settings.taps = taps;
}
export fn otherItems() void {
    _ = @as([]const f32, &[_]u32{ 1, 2, 3 });
}
export fn comptimeItems() void {
    comptime var weights: [2]f32 = .{ 0, 1 };
    for (0..2, &weights) |_, *weight| weight.* = 2;
}
export fn endless(x: u32) noreturn {
    return x;
}
comptime {
    @export(&grouped, .{ .linkage = .strong, .name = "" });
}
const Circular = struct { wide: if (@hasField(Circular, "narrow")) u16 else u32 };
comptime {
    _ = @sizeOf(Circular);
}
comptime {
    _ = @Union(.auto, Blend, &.{ "over", "beside" }, &.{ f32, f32 }, &.{ .{}, .{} });
}
export fn ignoredPayload() void {
    if (@as(anyerror!u8, 1)) {} else |_| {}
}
