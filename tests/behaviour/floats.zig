//! Floats and vectors.

const std = @import("std");
const expect = std.testing.expect;
const expectEqual = std.testing.expectEqual;
const both = @import("support.zig").both;
const runtime = @import("support.zig").runtime;

test "rounding builtins" {
    try both(roundingBuiltins);
}

fn roundingBuiltins() anyerror!void {
    const a = runtime(f32, -2.5);
    try expectEqual(.{ -3, -2, -2, -3 }, .{ @floor(a), @ceil(a), @trunc(a), @round(a) });
    const whole: i32 = @round(a);
    try expectEqual(-3, whole);
    try expectEqual(.{ -0.5, 1.5 }, .{ @rem(a, 2), @mod(a, 2) });
}

test "result types reach operands" {
    try both(resultTypesReachOperands);
}

fn resultTypesReachOperands() anyerror!void {
    const root: f32 = @sqrt(@floatFromInt(runtime(u32, 16)));
    try expectEqual(4, root);
    try expectEqual(6, runtime(u8, 3) * runtime(f32, 2));
}

test "vector operations" {
    try both(vectorOperations);
}

fn vectorOperations() anyerror!void {
    const v = runtime(@Vector(5, i32), .{ 1, -2, 3, -4, 5 });
    try expectEqual(3, @reduce(.Add, v));
    try expectEqual(.{ 1, 0, 3, 0, 5 }, @select(i32, v > @as(@Vector(5, i32), @splat(0)), v, @as(@Vector(5, i32), @splat(0))));
    try expectEqual(.{ 5, 9 }, @shuffle(i32, v, @Vector(1, i32){9}, @Vector(2, i32){ 4, -1 }));
}

test "wide floats at comptime" {
    const third: f128 = 1.0 / 3.0;
    try expect(third != @as(f64, 1.0 / 3.0));
    try expect(@sqrt(@as(f80, 2.25)) == 1.5);
    try expect(@sqrt(@as(f128, 2)) == 0x1.6a09e667f3bcc908b2fb1366ea95p0);
}

test "functions of f16" {
    try expectEqual(1.5, @sqrt(runtime(f16, 2.25)));
    try expectEqual(-3, @floor(runtime(f16, -2.5)));
    try expectEqual(-3, @round(runtime(f16, -2.5)));
    try expectEqual(2.5, @abs(runtime(f16, -2.5)));
    try expectEqual(-2.5, @min(runtime(f16, -2.5), 1));
    try expect(@abs(@exp2(runtime(f16, 3)) - 8) < 0.05);
}

test "vectors of f16" {
    const Halves = @Vector(4, f16);
    const halves = runtime(Halves, .{ 1.5, -2.5, 3, 0.25 });
    try expectEqual(Halves{ 3.75, 3.75, 12, 0.3125 }, @mulAdd(Halves, halves, halves, halves));
    try expectEqual(@Vector(4, f32){ 1.5, -2.5, 3, 0.25 }, @as(@Vector(4, f32), @floatCast(halves)));
    const whole: @Vector(4, i32) = @trunc(halves);
    try expectEqual(Halves{ 1, -2, 3, 0 }, @as(Halves, @floatFromInt(whole)));
}

test "remainders of large quotients" {
    try both(largeQuotients);
}

fn largeQuotients() anyerror!void {
    try expectEqual(2, @rem(runtime(f32, 0x1p100), runtime(f32, 7)));
    try expectEqual(5, @mod(runtime(f64, -0x1p1000), runtime(f64, 7)));
    try expectEqual(3, @rem(runtime(f16, 60000), runtime(f16, 7)));
    const lanes = runtime(@Vector(2, f32), .{ 1e10, -1e10 });
    try expectEqual(.{ 1, 2 }, @mod(lanes, runtime(@Vector(2, f32), @splat(3))));
}

test "a modulus is less than its divisor, and has no sign" {
    try expectEqual(0, comptime @mod(@as(f32, -1e-20), 3));
    try expect(!std.math.signbit(comptime @mod(@as(f32, -6), 3)));
}

test "a comparison with a known NaN is known" {
    const nan = comptime std.math.nan(f32);
    if (runtime(f32, 1) <= nan) @compileError("nothing is ordered with a NaN");
    if (nan != runtime(f32, 1)) return;
    @compileError("everything differs from a NaN");
}
