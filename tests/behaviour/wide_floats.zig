//! `f80` and `f128` at run time. `tests/suite/soft_floats.rs` tries their arithmetic on many more numbers.

const std = @import("std");
const expect = std.testing.expect;
const runtime = @import("support.zig").runtime;

test "square roots of wide floats" {
    inline for (.{ f80, f128 }) |T| {
        const radicands = [_]T{ 0, 2, 3, 0.1, 2.25, 1e-4000, 0x1p-16400, 0x1p-16401, std.math.floatMax(T), std.math.inf(T) };
        comptime var known: [radicands.len]T = undefined;
        inline for (&known, radicands) |*root, radicand| root.* = @sqrt(radicand);
        const roots = known;
        for (radicands, roots) |radicand, root| try expect(@sqrt(radicand) == root);
    }
    try expect(std.math.isNan(@sqrt(runtime(f80, -1))));
}

test "divisions of wide floats to whole numbers" {
    const dividend = runtime(f80, -7);
    try expect(@divFloor(dividend, 2) == -4);
    try expect(@divTrunc(dividend, 2) == -3);
    try expect(@mod(dividend, 2.5) == 0.5);
}

test "wide floats and integers of any width" {
    try expect(@as(f128, @floatFromInt(runtime(i200, -(1 << 190) - (1 << 77) - 1))) == -0x1p190 - 0x1p78);
    try expect(@as(i200, @intFromFloat(runtime(f128, -0x1.8p190))) == -3 << 189);
    try expect(@as(f80, @floatFromInt(runtime(i1, -1))) == -1);
    try expect(@as(u3, @round(runtime(f80, 6.5))) == 7);
    try expect(runtime(f128, 2.5) > runtime(u8, 2));
}

test "vectors of wide floats" {
    const Pair = @Vector(2, f128);
    const pair = runtime(Pair, .{ 1.5, -0x1p-100 });
    try expect(@reduce(.Add, -pair) == 0x1p-100 - 1.5);
    try std.testing.expectEqual(.{ true, false }, pair > @as(Pair, @splat(0)));
    try std.testing.expectEqual(.{ 1.5, 0x1p-100 }, @as(@Vector(2, f32), @floatCast(@abs(pair))));
}
