//! Checked arithmetic and alignment, on every operand of some narrow types.

const ours = @import("ours");
const std = @import("std");

const same = @import("expect.zig").same;
const sameAtComptime = @import("expect.zig").sameAtComptime;

const divisions = .{ "divTrunc", "divFloor", "divCeil", "divExact", "mod", "rem" };

fn every(comptime T: type) [1 << @bitSizeOf(T)]T {
    var all: [1 << @bitSizeOf(T)]T = undefined;
    for (&all, 0..) |*value, bits| value.* = @bitCast(@as(@Int(.unsigned, @bitSizeOf(T)), @intCast(bits)));
    return all;
}

fn errorCount(comptime Result: type) usize {
    return @typeInfo(@typeInfo(Result).error_union.error_set).error_set.error_names.?.len;
}

test "integers overflow and divide by zero" {
    @setEvalBranchQuota(100_000);
    inline for (.{ u1, i2, u4, i4 }) |T| for (every(T)) |a| {
        try same("math", "negate", .{a});
        for (every(std.math.Log2Int(T))) |shift| try same("math", "shlExact", .{ T, a, shift });
        for (every(T)) |b| inline for (.{ "add", "sub", "mul", "mulWide" } ++ divisions) |name| try same("math", name, .{ T, a, b });
    };
}

test "a division has only the errors that its type allows" {
    inline for (.{ u8, i8, f32 }) |T| inline for (divisions) |name| {
        const expected = comptime errorCount(@TypeOf(@field(std.math, name)(T, 1, 1)));
        try std.testing.expectEqual(expected, comptime errorCount(@TypeOf(@field(ours.math, name)(T, 1, 1))));
    };
}

test "floats divide" {
    const numbers = [_]f32{ -7.5, -2.5, 0, 0.5, 2, 7.5 };
    for (numbers) |a| for (numbers) |b| inline for (divisions) |name| try same("math", name, .{ f32, a, b });
}

test "comptime integers have no bounds" {
    @setEvalBranchQuota(1_000_000);
    inline for (.{ "add", "sub", "mul", "shlExact" } ++ divisions) |name| try sameAtComptime("math", name, .{ comptime_int, -(1 << 70), 3 });
    inline for (divisions) |name| try sameAtComptime("math", name, .{ comptime_int, 1, 0 });
    try sameAtComptime("math", "gcd", .{ 1 << 70, 48 });
}

test "common divisors and multiples" {
    for (every(u4)) |a| for (every(u4)) |b| {
        if (a != 0 or b != 0) try same("math", "gcd", .{ a, @as(u8, b) });
        try same("math", "lcm", .{ @as(u8, a), @as(u8, b) });
    };
    // Zig's takes signed integers only at comptime.
    try std.testing.expectEqual(std.math.lcm(-4, 6), ours.math.lcm(@as(i8, -4), @as(i8, 6)));
}

test "offsets are rounded up" {
    for (every(i5)) |offset| {
        for ([_]i8{ 1, 2, 16 }) |alignment| try same("mem", "alignForward", .{ i8, offset, alignment });
        for ([_]i8{ 1, 3, 12 }) |alignment| try same("mem", "alignForwardAnyAlign", .{ i8, offset, alignment });
    }
    for ([_]u8{ 0, 1, 239, 240 }) |offset| try same("mem", "alignForward", .{ u8, offset, 16 });
}
