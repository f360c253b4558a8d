//! The formats of floats, and their special values.

/// The unsigned integer as wide as a float.
pub fn Bits(comptime T: type) type {
    return @Int(.unsigned, @typeInfo(T).float.bits);
}

/// The type that holds a float at run time.
pub fn Stored(comptime T: type) type {
    return if (T == comptime_float or T == comptime_int) f128 else T;
}

pub inline fn floatExponentBits(comptime T: type) comptime_int {
    return switch (@typeInfo(T).float.bits) {
        16 => 5,
        32 => 8,
        64 => 11,
        else => 15,
    };
}

/// The bits after the exponent. Only `f80` stores the one before the point.
pub inline fn floatMantissaBits(comptime T: type) comptime_int {
    return @typeInfo(T).float.bits - 1 - floatExponentBits(T);
}

pub inline fn floatFractionalBits(comptime T: type) comptime_int {
    return if (@typeInfo(T).float.bits == 80) 63 else floatMantissaBits(T);
}

pub inline fn floatExponentMax(comptime T: type) comptime_int {
    return (1 << (floatExponentBits(T) - 1)) - 1;
}

pub inline fn floatExponentMin(comptime T: type) comptime_int {
    return 1 - floatExponentMax(T);
}

/// The smallest positive value, which is subnormal.
pub inline fn floatTrueMin(comptime T: type) T {
    return @bitCast(@as(Bits(T), 1));
}

/// The smallest positive normal value.
pub inline fn floatMin(comptime T: type) T {
    return compose(T, floatExponentMin(T), 0);
}

pub inline fn floatMax(comptime T: type) T {
    return compose(T, floatExponentMax(T), (1 << floatFractionalBits(T)) - 1);
}

/// The distance from 1 to the next value.
pub inline fn floatEps(comptime T: type) T {
    return compose(T, -floatFractionalBits(T), 0);
}

/// The distance from `x` to the value that differs in the last bit.
pub inline fn floatEpsAt(comptime T: type, x: T) T {
    return @abs(x - @as(T, @bitCast(@as(Bits(T), @bitCast(x)) ^ 1)));
}

pub inline fn inf(comptime T: type) T {
    return special(T, 0);
}

pub inline fn nan(comptime T: type) T {
    return special(T, 2);
}

pub inline fn snan(comptime T: type) T {
    return special(T, 1);
}

/// The value past the largest exponent whose fraction starts with these two bits.
inline fn special(comptime T: type, comptime leading: comptime_int) T {
    if (@typeInfo(T) == .vector) return @splat(special(@typeInfo(T).vector.child, leading));
    return compose(T, floatExponentMax(T) + 1, leading << (floatFractionalBits(T) - 2));
}

inline fn compose(comptime T: type, comptime exponent: comptime_int, comptime fraction: comptime_int) T {
    const explicit_one = if (floatMantissaBits(T) == floatFractionalBits(T)) 0 else 1 << floatFractionalBits(T);
    return @bitCast(@as(Bits(T), (exponent + floatExponentMax(T)) << floatMantissaBits(T) | explicit_one | fraction));
}
