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

fn failAt(step: u32, failing: u32) error{Stop}!void {
    if (step == failing) return error.Stop;
}

fn note(trail: *u32, digit: u32) void {
    trail.* = trail.* *% 10 +% digit;
}

inline fn manyExits(trail: *u32, exit: u32) !u32 {
    defer note(trail, 1);
    errdefer note(trail, 2);
    try failAt(0, exit);
    try failAt(1, exit);
    if (exit == 2) return 20;
    for (0..2) |round| {
        const digit = exit % 5 + 3;
        defer note(trail, digit);
        if (round == 0) continue;
        try failAt(3, exit);
        if (exit == 4) return 40;
        try failAt(5, exit);
        if (exit == 6) return 60;
        if (exit == 7) break;
    }
    errdefer note(trail, 9);
    try failAt(7, exit);
    try failAt(8, exit);
    try failAt(9, exit);
    return trail.*;
}

fn manyExitsCalled(trail: *u32, exit: u32) !u32 {
    return manyExits(trail, exit);
}

test "many exits run the same deferred code" {
    try both(manyExitsRunDeferredCode);
}

fn manyExitsRunDeferredCode() anyerror!void {
    const trails = [_]u32{ 21, 21, 1, 6621, 771, 3321, 441, 55921, 66921, 77921, 331 };
    const results = [_]u32{ 0, 0, 20, 0, 40, 0, 60, 0, 0, 0, 33 };
    for (trails, results, 0..) |expected, result, exit| {
        var trail: u32 = 0;
        try expectEqual(result, manyExitsCalled(&trail, runtime(u32, @intCast(exit))) catch 0);
        try expectEqual(expected, trail);
    }
}

fn countedExits(trail: *u32, exit: u32) !void {
    comptime var passed = 0;
    errdefer note(trail, passed);
    inline for (0..5) |step| {
        try failAt(step, exit);
        passed += 1;
    }
}

fn unrolledExits(trail: *u32, exit: u32) !void {
    inline for (0..2) |round| {
        defer note(trail, round + 1);
        try failAt(3 * round, exit);
        try failAt(3 * round + 1, exit);
        try failAt(3 * round + 2, exit);
        if (round == 0) continue;
        note(trail, 7);
    }
}

test "deferred code sees the comptime state of each exit" {
    for (0..5) |exit| {
        var trail: u32 = 0;
        try std.testing.expectError(error.Stop, countedExits(&trail, runtime(u32, @intCast(exit))));
        try expectEqual(exit, trail);
    }
    var trail: u32 = 0;
    try unrolledExits(&trail, runtime(u32, 9));
    try expectEqual(172, trail);
}
