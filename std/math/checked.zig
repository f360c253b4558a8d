//! Arithmetic that reports overflow and division by zero as errors.

const integer = @import("integer.zig");

pub fn add(comptime T: type, a: T, b: T) error{Overflow}!T {
    return if (T == comptime_int) a + b else unlessWrapped(T, @addWithOverflow(a, b));
}

pub fn sub(comptime T: type, a: T, b: T) error{Overflow}!T {
    return if (T == comptime_int) a - b else unlessWrapped(T, @subWithOverflow(a, b));
}

pub fn mul(comptime T: type, a: T, b: T) error{Overflow}!T {
    return if (T == comptime_int) a * b else unlessWrapped(T, @mulWithOverflow(a, b));
}

pub fn shlExact(comptime T: type, a: T, shift_amt: integer.Log2Int(T)) error{Overflow}!T {
    return if (T == comptime_int) a << shift_amt else unlessWrapped(T, @shlWithOverflow(a, shift_amt));
}

pub fn negate(x: anytype) error{Overflow}!@TypeOf(x) {
    return sub(@TypeOf(x), 0, x);
}

/// Turns what a builtin such as `@addWithOverflow` gives into an error union.
inline fn unlessWrapped(comptime T: type, outcome: struct { T, u1 }) error{Overflow}!T {
    return if (outcome[1] == 0) outcome[0] else error.Overflow;
}

/// The whole product.
pub fn mulWide(comptime T: type, a: T, b: T) Doubled(T) {
    const widened: Doubled(T) = a;
    return widened * b;
}

fn Doubled(comptime T: type) type {
    const half = @typeInfo(T).int;
    return @Int(half.signedness, 2 * half.bits);
}

pub fn divTrunc(comptime T: type, numerator: T, denominator: T) !T {
    return divide(T, .towards_zero, numerator, denominator);
}

pub fn divFloor(comptime T: type, numerator: T, denominator: T) !T {
    return divide(T, .down, numerator, denominator);
}

pub fn divCeil(comptime T: type, numerator: T, denominator: T) !T {
    return divide(T, .up, numerator, denominator);
}

pub fn divExact(comptime T: type, numerator: T, denominator: T) !T {
    const quotient = try divide(T, .towards_zero, numerator, denominator);
    return if (quotient * denominator == numerator) quotient else error.UnexpectedRemainder;
}

const Rounding = enum { towards_zero, down, up };

/// The errors are inferred so that `Overflow` is among them only for a signed integer.
fn divide(comptime T: type, comptime rounding: Rounding, dividend: T, divisor: T) !T {
    if (divisor == 0) return error.DivisionByZero;
    const least = if (@typeInfo(T) == .int) comptime integer.minInt(T) else 0;
    if (least < 0 and dividend == least and divisor == -1) return error.Overflow;
    return switch (rounding) {
        .towards_zero => @divTrunc(dividend, divisor),
        .down => @divFloor(dividend, divisor),
        .up => @divCeil(dividend, divisor),
    };
}

/// What `divFloor` leaves over.
pub fn mod(comptime T: type, numerator: T, denominator: T) !T {
    return @mod(numerator, try asModulus(denominator));
}

/// What `divTrunc` leaves over.
pub fn rem(comptime T: type, numerator: T, denominator: T) !T {
    return @rem(numerator, try asModulus(denominator));
}

/// The errors are inferred so that `NegativeDenominator` is not among them for an unsigned integer.
fn asModulus(number: anytype) !@TypeOf(number) {
    if (number < 0) return error.NegativeDenominator;
    return if (number == 0) error.DivisionByZero else number;
}

/// The greatest common divisor of two unsigned integers that are not both zero.
pub fn gcd(a: anytype, b: anytype) @TypeOf(a, b) {
    var divisor: @TypeOf(a, b) = a;
    var left_over: @TypeOf(divisor) = b;
    while (left_over != 0) {
        const dividend = divisor;
        divisor = left_over;
        left_over = dividend % divisor;
    }
    return divisor;
}

/// The least common multiple, which is never negative.
pub fn lcm(a: anytype, b: anytype) @TypeOf(a, b) {
    if (a == 0 or b == 0) return 0;
    const missing_from_b = @abs(a) / gcd(@abs(a), @abs(b));
    return @intCast(missing_from_b * @abs(b));
}
