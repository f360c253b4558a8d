//! Tests on floats. They read the bits, because a driver may assume that no float is infinite or NaN.

const float = @import("float.zig");

inline fn magnitude(x: anytype) float.Bits(@TypeOf(x)) {
    const Bits = float.Bits(@TypeOf(x));
    return @as(Bits, @bitCast(x)) & (~@as(Bits, 0) >> 1);
}

inline fn infinity(comptime T: type) float.Bits(T) {
    return @bitCast(float.inf(T));
}

pub fn isNan(x: anytype) bool {
    return if (@typeInfo(@TypeOf(x)) == .float) magnitude(x) > infinity(@TypeOf(x)) else x != x;
}

pub fn isSignalNan(x: anytype) bool {
    return isNan(x) and magnitude(x) & (1 << (float.floatFractionalBits(@TypeOf(x)) - 1)) == 0;
}

pub inline fn isInf(x: anytype) bool {
    return magnitude(x) == infinity(@TypeOf(x));
}

pub inline fn isPositiveInf(x: anytype) bool {
    return isInf(x) and !signbit(x);
}

pub inline fn isNegativeInf(x: anytype) bool {
    return isInf(x) and signbit(x);
}

pub fn isFinite(x: anytype) bool {
    return magnitude(x) < infinity(@TypeOf(x));
}

pub fn isNormal(x: anytype) bool {
    return isFinite(x) and magnitude(x) >> float.floatMantissaBits(@TypeOf(x)) != 0;
}

pub inline fn isPositiveZero(x: anytype) bool {
    return magnitude(x) == 0 and !signbit(x);
}

pub inline fn isNegativeZero(x: anytype) bool {
    return magnitude(x) == 0 and signbit(x);
}

pub fn signbit(x: anytype) bool {
    return switch (@typeInfo(@TypeOf(x))) {
        .float => |info| @as(@Int(.signed, info.bits), @bitCast(x)) < 0,
        .comptime_float => signbit(@as(f128, x)),
        else => x < 0,
    };
}

/// The magnitude of `value` with the sign of `sign`.
pub fn copysign(value: anytype, sign: @TypeOf(value)) @TypeOf(value) {
    const Bits = float.Bits(@TypeOf(value));
    return @bitCast(magnitude(value) | (@as(Bits, @bitCast(sign)) & ~(~@as(Bits, 0) >> 1)));
}

pub fn approxEqAbs(comptime T: type, x: T, y: T, tolerance: T) bool {
    return !isNan(x) and !isNan(y) and (x == y or @abs(x - y) <= tolerance);
}

pub fn approxEqRel(comptime T: type, x: T, y: T, tolerance: T) bool {
    return approxEqAbs(T, x, y, tolerance * @max(@abs(x), @abs(y)));
}
