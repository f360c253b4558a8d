//! Optionals, error sets and error unions.

const std = @import("std");
const expect = std.testing.expect;
const expectEqual = std.testing.expectEqual;
const both = @import("support.zig").both;
const runtime = @import("support.zig").runtime;

fn half(n: u32) error{ Zero, Odd }!u32 {
    if (n == 0) return error.Zero;
    return if (n % 2 == 0) n / 2 else error.Odd;
}

fn quarter(n: u32) !u32 {
    return half(try half(n));
}

test "errors pass through try" {
    try both(errorsPassThroughTry);
}

fn errorsPassThroughTry() anyerror!void {
    try expectEqual(2, try quarter(runtime(u32, 8)));
    try std.testing.expectError(error.Odd, quarter(runtime(u32, 6)));
    try expectEqual(9, quarter(runtime(u32, 0)) catch |err| switch (err) {
        error.Zero => 9,
        error.Odd => 8,
    });
}

test "inferred sets can be listed" {
    const Set = @typeInfo(@TypeOf(quarter(0))).error_union.error_set;
    try expectEqual(2, @typeInfo(Set).error_set.error_names.?.len);
}

test "error names and casts" {
    try both(errorNamesAndCasts);
}

fn errorNamesAndCasts() anyerror!void {
    const wide = runtime(anyerror, error.Odd);
    const narrow: error{ Odd, Zero } = @errorCast(wide);
    try std.testing.expectEqualStrings("Odd", @errorName(narrow));
    try expect(@errorFromInt(@intFromError(wide)) == error.Odd);
}

test "optionals nest and unwrap" {
    try both(optionalsNestAndUnwrap);
}

fn optionalsNestAndUnwrap() anyerror!void {
    var slot = runtime(??u8, @as(?u8, null));
    try expect(slot != null and slot.? == null);
    slot = 4;
    if (slot.?) |*value| value.* += 1;
    try expectEqual(5, slot.? orelse 0);
}
