//! The encodings of floats of every width, and rounding to them.

const shiftSticky = @import("number.zig").shiftSticky;
const Number = @import("number.zig").Number(u128);

fn Bits(comptime T: type) type {
    return @Int(.unsigned, @bitSizeOf(T));
}

/// The bits of the significand, with the one before the point.
pub inline fn precision(comptime T: type) comptime_int {
    return switch (@bitSizeOf(T)) {
        16 => 11,
        32 => 24,
        64 => 53,
        80 => 64,
        else => 113,
    };
}

/// Where the exponent starts. Only `f80` stores the bit before the point.
inline fn exponentShift(comptime T: type) comptime_int {
    return if (@bitSizeOf(T) == 80) precision(T) else precision(T) - 1;
}

/// The stored exponent of infinities and NaNs. Half of it is that of 1.
inline fn topExponent(comptime T: type) comptime_int {
    return (1 << (@bitSizeOf(T) - 1 - exponentShift(T))) - 1;
}

pub inline fn signBit(comptime T: type) comptime_int {
    return 1 << (@bitSizeOf(T) - 1);
}

pub inline fn bitsOf(value: anytype) Bits(@TypeOf(value)) {
    return @bitCast(value);
}

/// The bits without the sign.
pub inline fn magnitude(value: anytype) Bits(@TypeOf(value)) {
    return bitsOf(value) & (signBit(@TypeOf(value)) - 1);
}

pub inline fn isNegative(value: anytype) bool {
    return bitsOf(value) & signBit(@TypeOf(value)) != 0;
}

pub fn isNan(value: anytype) bool {
    const T = @TypeOf(value);
    const infinity = topExponent(T) << exponentShift(T) | 1 << (precision(T) - 1);
    return magnitude(value) > infinity;
}

/// Exact. The last 15 bits of the significand are zeros, or more.
pub fn unpack(value: anytype) Number {
    const T = @TypeOf(value);
    const stored: i32 = @intCast(magnitude(value) >> exponentShift(T));
    if (stored == topExponent(T)) {
        return .{ .class = if (isNan(value)) .nan else .infinite, .is_negative = isNegative(value) };
    }
    const places = precision(T) - 1;
    const leading = @as(u128, @intFromBool(stored != 0)) << places;
    const significand = leading | (bitsOf(value) & ((1 << exponentShift(T)) - 1));
    return .init(isNegative(value), significand, @max(stored, 1) - @as(i32, topExponent(T) / 2 + places));
}

/// The nearest float, or of two the even one.
pub fn pack(comptime T: type, number: Number) T {
    const places = precision(T) - 1;
    const infinity = topExponent(T) << places;
    const size: Bits(T) = switch (number.class) {
        .zero => 0,
        .finite => rounded(T, number),
        .infinite => infinity,
        .nan => infinity | 1 << (places - 1),
    };
    const sign: Bits(T) = if (number.is_negative and number.class != .nan) signBit(T) else 0;
    if (exponentShift(T) == places) return @bitCast(sign | size);
    const stored = size >> places;
    const leading = @as(Bits(T), @intFromBool(stored != 0)) << places;
    const fraction = size & ((1 << places) - 1);
    return @bitCast(sign | stored << exponentShift(T) | leading | fraction);
}

/// The exponent and the fraction of a finite number, without the bit before the point.
fn rounded(comptime T: type, number: Number) Bits(T) {
    const places = precision(T) - 1;
    const stored = number.exponent + 127 + topExponent(T) / 2;
    if (stored >= topExponent(T)) return topExponent(T) << places;
    const subnormal_places: i32 = @max(0, 1 - stored);
    const quarters: Bits(T) = @intCast(shiftSticky(number.significand, 126 - precision(T) + subnormal_places));
    const is_odd = quarters >> 2 & 1;
    const significand = (quarters + 1 + is_odd) >> 2;
    // The leading bit adds the last 1 to the exponent, and a carry out of the rounding adds another.
    return (@as(Bits(T), @intCast(@max(0, stored - 1))) << places) + significand;
}
