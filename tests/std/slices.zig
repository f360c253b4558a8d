//! Comparing, cutting and trimming, on every short text of two letters.

const std = @import("std");

const same = @import("expect.zig").same;

const texts = [_][:0]const u8{ "", "a", "b", "aa", "ab", "ba", "bb", "aaa", "aab", "aba", "abb", "baa", "bab", "bba", "bbb" };

test "two slices" {
    for (texts) |a| for (texts) |b| {
        inline for (.{ "eql", "findDiff", "order", "orderZ", "lessThan", "startsWith", "endsWith" }) |name| try same("mem", name, .{ u8, a, b });
        inline for (.{ "cut", "cutLast", "cutPrefix", "cutSuffix", "trim", "trimStart", "trimEnd" }) |name| try same("mem", name, .{ u8, a, b });
    };
}

test "a slice and an item" {
    for (texts) |text| inline for (.{ "allEqual", "cutScalar", "cutScalarLast" }) |name| try same("mem", name, .{ u8, text, 'a' });
}

test "items are compared as numbers, not as bytes" {
    const lists = [_][]const f32{ &.{}, &.{0}, &.{-0.0}, &.{ 0, -1 }, &.{ -0.0, 2 } };
    for (lists) |a| for (lists) |b| inline for (.{ "eql", "findDiff", "order", "lessThan", "endsWith" }) |name| try same("mem", name, .{ f32, a, b });
    const nans = [2]f32{ std.math.nan(f32), std.math.nan(f32) };
    inline for (.{ "eql", "findDiff", "startsWith" }) |name| try same("mem", name, .{ f32, nans[0..1], nans[1..] });
}
