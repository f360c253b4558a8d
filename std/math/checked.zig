//! Arithmetic that reports overflow and division by zero as errors.

const integer = @import("integer.zig");

pub fn add(comptime T: type, a: T, b: T) error{Overflow}!T {
    if (T == comptime_int) return a + b;
    const result, const overflow = @addWithOverflow(a, b);
    return if (overflow != 0) error.Overflow else result;
}

pub fn sub(comptime T: type, a: T, b: T) error{Overflow}!T {
    if (T == comptime_int) return a - b;
    const result, const overflow = @subWithOverflow(a, b);
    return if (overflow != 0) error.Overflow else result;
}

pub fn mul(comptime T: type, a: T, b: T) error{Overflow}!T {
    if (T == comptime_int) return a * b;
    const result, const overflow = @mulWithOverflow(a, b);
    return if (overflow != 0) error.Overflow else result;
}

pub fn negate(x: anytype) error{Overflow}!@TypeOf(x) {
    return sub(@TypeOf(x), 0, x);
}

pub fn shlExact(comptime T: type, a: T, shift_amt: integer.Log2Int(T)) error{Overflow}!T {
    if (T == comptime_int) return a << shift_amt;
    const result, const overflow = @shlWithOverflow(a, shift_amt);
    return if (overflow != 0) error.Overflow else result;
}

/// The whole product.
pub fn mulWide(comptime T: type, a: T, b: T) Wide(T) {
    return @as(Wide(T), a) * b;
}

fn Wide(comptime T: type) type {
    return @Int(@typeInfo(T).int.signedness, @typeInfo(T).int.bits * 2);
}

pub fn divTrunc(comptime T: type, numerator: T, denominator: T) !T {
    try checkQuotient(T, numerator, denominator);
    return @divTrunc(numerator, denominator);
}

pub fn divFloor(comptime T: type, numerator: T, denominator: T) !T {
    try checkQuotient(T, numerator, denominator);
    return @divFloor(numerator, denominator);
}

pub fn divCeil(comptime T: type, numerator: T, denominator: T) !T {
    try checkQuotient(T, numerator, denominator);
    return @divCeil(numerator, denominator);
}

pub fn divExact(comptime T: type, numerator: T, denominator: T) !T {
    const quotient = try divTrunc(T, numerator, denominator);
    return if (quotient * denominator != numerator) error.UnexpectedRemainder else quotient;
}

pub fn mod(comptime T: type, numerator: T, denominator: T) error{ DivisionByZero, NegativeDenominator }!T {
    if (denominator == 0) return error.DivisionByZero;
    return if (denominator < 0) error.NegativeDenominator else @mod(numerator, denominator);
}

pub fn rem(comptime T: type, numerator: T, denominator: T) error{ DivisionByZero, NegativeDenominator }!T {
    if (denominator == 0) return error.DivisionByZero;
    return if (denominator < 0) error.NegativeDenominator else @rem(numerator, denominator);
}

fn checkQuotient(comptime T: type, numerator: T, denominator: T) !void {
    if (denominator == 0) return error.DivisionByZero;
    const is_signed = @typeInfo(T) == .int and @typeInfo(T).int.signedness == .signed;
    if (is_signed and numerator == integer.minInt(T) and denominator == -1) return error.Overflow;
}

/// The greatest common divisor of two unsigned integers that are not both zero.
pub fn gcd(a: anytype, b: anytype) @TypeOf(a, b) {
    var larger: @TypeOf(a, b) = a;
    var smaller: @TypeOf(a, b) = b;
    while (smaller != 0) {
        const remainder = larger % smaller;
        larger = smaller;
        smaller = remainder;
    }
    return larger;
}

/// The least common multiple.
pub fn lcm(a: anytype, b: anytype) @TypeOf(a, b) {
    return if (a == 0 or b == 0) 0 else @intCast(@abs(a) / gcd(@abs(a), @abs(b)) * @abs(b));
}
