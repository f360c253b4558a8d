//! Takes floats apart, and steps between them.

const classify = @import("classify.zig");
const float = @import("float.zig");

pub fn Frexp(comptime T: type) type {
    return struct { significand: T, exponent: i32 };
}

pub fn Modf(comptime T: type) type {
    return struct { fpart: T, ipart: T };
}

/// `x` as a significand in [0.5, 1) times a power of two.
pub fn frexp(x: anytype) Frexp(@TypeOf(x)) {
    const T = @TypeOf(x);
    const Bits = float.Bits(T);
    const bits: Bits = @bitCast(classify.copysign(x, 1));
    if (bits == 0 or !classify.isFinite(x)) return .{ .significand = x, .exponent = 0 };
    // A subnormal is normalised with integers, because a device may flush it to zero.
    const shift = @clz(bits) -| (@bitSizeOf(T) - 1 - float.floatFractionalBits(T));
    const fraction = bits << @intCast(shift) & ((1 << float.floatFractionalBits(T)) - 1);
    const biased: i32 = @intCast(@max(bits >> float.floatMantissaBits(T), 1));
    const significand: T = @bitCast(@as(Bits, @bitCast(@as(T, 0.5))) | fraction);
    return .{ .significand = classify.copysign(significand, x), .exponent = biased - shift + 1 - float.floatExponentMax(T) };
}

/// `x` times two to the power of `n`.
pub fn ldexp(x: anytype, n: i32) @TypeOf(x) {
    const T = @TypeOf(x);
    if (classify.isPositiveZero(classify.copysign(x, 1)) or !classify.isFinite(x)) return x;
    const parts = frexp(x);
    const exponent = parts.exponent +| n -| 1;
    if (exponent > float.floatExponentMax(T)) return classify.copysign(float.inf(T), x);
    // Only the last product can round.
    const normal = @max(exponent, float.floatExponentMin(T));
    const rest = @max(exponent - normal, -float.floatFractionalBits(T) - 2);
    return parts.significand * 2 * powerOfTwo(T, normal) * powerOfTwo(T, rest);
}

fn powerOfTwo(comptime T: type, exponent: i32) T {
    const biased: float.Bits(T) = @intCast(exponent + float.floatExponentMax(T));
    const mantissa = @as(float.Bits(T), @bitCast(@as(T, 1))) & ((1 << float.floatMantissaBits(T)) - 1);
    return @bitCast(biased << float.floatMantissaBits(T) | mantissa);
}

/// The exponent of `x`; the least `i32` for zero and NaN, and the greatest for an infinity.
pub fn ilogb(x: anytype) i32 {
    if (classify.isInf(x)) return (1 << 31) - 1;
    const parts = frexp(x);
    return if (classify.isNan(x) or parts.significand == 0) -(1 << 31) else parts.exponent - 1;
}

/// The fractional and the whole part of `x`.
pub fn modf(x: anytype) Modf(@TypeOf(x)) {
    return .{ .fpart = x - @trunc(x), .ipart = @trunc(x) };
}

/// The neighbour of `x` in the direction of `y`.
pub fn nextAfter(comptime T: type, x: T, y: T) T {
    if (@typeInfo(T) != .float) return if (x < y) x + 1 else if (x > y) x - 1 else y;
    if (classify.isNan(x) or classify.isNan(y)) return float.nan(T);
    const from, const to = .{ rank(x), rank(y) };
    if (from == to) return y;
    const next = if (from < to) from + 1 else from - 1;
    var bits: float.Bits(T) = @abs(next);
    if (@bitSizeOf(T) == 80) bits = bits >> 63 << 64 | @as(u80, @intFromBool(bits >> 63 != 0)) << 63 | @as(u63, @truncate(bits));
    return classify.copysign(@as(T, @bitCast(bits)), if (from == 0) y else x);
}

/// Numbers the values of a float type in order, with both zeros at 0.
fn rank(x: anytype) @Int(.signed, @bitSizeOf(@TypeOf(x))) {
    const T = @TypeOf(x);
    const bits: @Int(.signed, @bitSizeOf(T)) = @bitCast(classify.copysign(x, 1));
    const fraction = bits & ((1 << float.floatFractionalBits(T)) - 1);
    const distance = bits >> float.floatMantissaBits(T) << float.floatFractionalBits(T) | fraction;
    return if (classify.signbit(x)) -distance else distance;
}
