//! Arithmetic before rounding. Operands are exact, and their significands end in at least three zeros.

const shiftSticky = @import("number.zig").shiftSticky;
const Number = @import("number.zig").Number;

const Single = Number(u128);

pub fn sum(comptime Significand: type, left: Number(Significand), right: Number(Significand)) Number(Significand) {
    const are_opposed = left.is_negative != right.is_negative;
    if (left.class == .nan or right.class == .nan) return .nan;
    if (left.class == right.class and are_opposed) switch (left.class) {
        .infinite => return .nan,
        .zero => return .{ .class = .zero },
        else => {},
    };
    if (left.class == .infinite or right.class == .zero) return left;
    if (right.class == .infinite or left.class == .zero) return right;

    const is_left_larger = if (left.exponent == right.exponent) left.significand > right.significand else left.exponent > right.exponent;
    const large = if (is_left_larger) left else right;
    const small = if (is_left_larger) right else left;
    // One place is kept free for the carry.
    const base = large.significand >> 1;
    const step = shiftSticky(small.significand, large.exponent - small.exponent + 1);
    const total = if (are_opposed) base - step else base + step;
    return .init(large.is_negative and total != 0, total, large.exponent + 1);
}

/// Exact.
pub fn product(left: Single, right: Single) Number(u256) {
    const is_negative = left.is_negative != right.is_negative;
    if (left.class == .nan or right.class == .nan) return .nan;
    if (left.class == .infinite or right.class == .infinite) {
        const has_zero = left.class == .zero or right.class == .zero;
        return .{ .class = if (has_zero) .nan else .infinite, .is_negative = is_negative };
    }
    return .init(is_negative, @as(u256, left.significand) *% right.significand, left.exponent + right.exponent);
}

/// Long division, for as many bits as rounding to `precision` needs.
pub fn quotient(comptime precision: comptime_int, dividend: Single, divisor: Single) Single {
    const is_negative = dividend.is_negative != divisor.is_negative;
    if (dividend.class == .nan or divisor.class == .nan) return .nan;
    if (dividend.class == divisor.class and dividend.class != .finite) return .nan;
    if (dividend.class == .infinite or divisor.class == .zero) return .{ .class = .infinite, .is_negative = is_negative };
    if (dividend.class == .zero or divisor.class == .infinite) return .{ .class = .zero, .is_negative = is_negative };

    // The bit before the point may be a zero.
    const places = precision + 2;
    const step = divisor.significand >> 1;
    var rest = dividend.significand >> 1;
    var bits: u128 = 0;
    for (0..places + 1) |_| {
        const fits = rest >= step;
        bits = bits << 1 | @intFromBool(fits);
        rest = (if (fits) rest - step else rest) << 1;
    }
    return .init(is_negative, bits | @intFromBool(rest != 0), dividend.exponent - divisor.exponent - places);
}

/// Takes two bits of the radicand for each bit of the root, for as many as rounding to `precision` needs.
pub fn squareRoot(comptime precision: comptime_int, radicand: Single) Single {
    if (radicand.is_negative and radicand.class != .zero) return .nan;
    if (radicand.class != .finite) return radicand;

    const length = precision + 2;
    const is_odd = radicand.exponent & 1 != 0;
    var pending = if (is_odd) radicand.significand >> 1 else radicand.significand;
    var rest: u128 = 0;
    var root: u128 = 0;
    for (0..length) |_| {
        rest = rest << 2 | pending >> 126;
        pending <<= 2;
        // By this much the square grows if the next bit is set.
        const growth = root << 2 | 1;
        const fits = rest >= growth;
        root = root << 1 | @intFromBool(fits);
        if (fits) rest -= growth;
    }
    return .init(false, root | @intFromBool(rest != 0), ((radicand.exponent + 1) >> 1) + 64 - length);
}

/// Exact, with the sign of the dividend.
pub fn remainder(dividend: Single, divisor: Single) Single {
    if (dividend.class == .nan or dividend.class == .infinite or divisor.class == .nan or divisor.class == .zero) return .nan;
    if (dividend.class == .zero or divisor.class == .infinite or dividend.exponent < divisor.exponent) return dividend;

    // The exponents can be 30,000 apart, so the power of two between them is found by squaring.
    var distance = dividend.exponent - divisor.exponent;
    var rest = dividend.significand;
    var power: u128 = 2;
    while (true) {
        rest = productModulo(rest, if (distance & 1 != 0) power else 1, divisor.significand);
        distance >>= 1;
        if (distance == 0) return .init(dividend.is_negative, rest, divisor.exponent);
        power = productModulo(power, power, divisor.significand);
    }
}

fn productModulo(left: u128, right: u128, modulus: u128) u128 {
    return @truncate(@as(u256, left) *% right % modulus);
}
