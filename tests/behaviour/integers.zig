//! Integer arithmetic, casts and bits.

const std = @import("std");
const expect = std.testing.expect;
const expectEqual = std.testing.expectEqual;
const both = @import("support.zig").both;
const runtime = @import("support.zig").runtime;

test "division rounds as asked" {
    try both(divisionRoundsAsAsked);
}

fn divisionRoundsAsAsked() anyerror!void {
    const a = runtime(i32, -7);
    try expectEqual(.{ -3, -4, -3, -1, 1 }, .{ @divTrunc(a, 2), @divFloor(a, 2), @divCeil(a, 2), @rem(a, 2), @mod(a, 2) });
    try expectEqual(-7, @divExact(a * 3, 3));
}

test "wrapping and saturating" {
    try both(wrappingAndSaturating);
}

fn wrappingAndSaturating() anyerror!void {
    const a = runtime(u5, 30);
    try expectEqual(.{ 1, 31, 0, 31 }, .{ a +% 3, a +| 3, 3 -| a, a <<| 1 });
    try expectEqual(.{ 28, 1 }, @mulWithOverflow(a, 2));
    try expectEqual(.{ 28, 1 }, @shlWithOverflow(a, 1));
}

test "wide integers" {
    try both(wideIntegers);
}

fn wideIntegers() anyerror!void {
    const a = runtime(u200, 1 << 150);
    try expectEqual(1 << 100, a / (1 << 50));
    try expectEqual(49, @clz(a));
    try expectEqual(0, a *% a);
}

test "bit builtins" {
    try both(bitBuiltins);
}

fn bitBuiltins() anyerror!void {
    const a = runtime(u24, 0x123400);
    try expectEqual(.{ 3, 10, 5 }, .{ @clz(a), @ctz(a), @popCount(a) });
    try expectEqual(.{ 0x003412, 0x002c48 }, .{ @byteSwap(a), @bitReverse(a) });
}

test "mixed signs compare by value" {
    try both(mixedSignsCompareBy);
}

fn mixedSignsCompareBy() anyerror!void {
    try expect(runtime(i8, -1) < runtime(u32, 0));
    try expect(runtime(u8, 255) != -1);
}

test "minimum narrows its type" {
    try both(minimumNarrowsItsType);
}

fn minimumNarrowsItsType() anyerror!void {
    const least = @min(runtime(u32, 1000), 200);
    try expect(@TypeOf(least) == u8 and least == 200);
}

test "casts between widths" {
    try both(castsBetweenWidths);
}

fn castsBetweenWidths() anyerror!void {
    try expectEqual(0x34, @as(u8, @truncate(runtime(u16, 0x1234))));
    try expectEqual(-1, @as(i8, @bitCast(runtime(u8, 255))));
    try expectEqual(0x21, @as(u8, @bitCast(runtime([2]u4, .{ 1, 2 }))));
    try expectEqual(128, @abs(runtime(i8, -128)));
}

test "comptime integers are unbounded" {
    try expectEqual(1, (1 << 1000) / (1 << 999) - 1);
}

test "the least integer has a magnitude" {
    try expectEqual(128, @abs(runtime(i8, -128)));
    try expectEqual(1 << 31, @abs(runtime(i32, -(1 << 31))));
    try expectEqual(1 << 63, @abs(runtime(i64, -(1 << 63))));
    try expectEqual(-(1 << 31), -%runtime(i32, -(1 << 31)));
}
