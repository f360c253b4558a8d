//! `f80` and `f128` at run time, which no device has. The compiler calls these functions for each lane.
//!
//! Every result is the nearest float, or of two the even one. A NaN that is computed has no sign and no payload.
//! Nothing here may compute with floats, or import `std`, which can be another library.

const arithmetic = @import("soft_float/arithmetic.zig");
const format = @import("soft_float/format.zig");
const shiftSticky = @import("soft_float/number.zig").shiftSticky;
const Number = @import("soft_float/number.zig").Number;

const pack = format.pack;
const unpack = format.unpack;

pub fn negate(value: anytype) @TypeOf(value) {
    return @bitCast(format.bitsOf(value) ^ format.signBit(@TypeOf(value)));
}

pub fn abs(value: anytype) @TypeOf(value) {
    return @bitCast(format.magnitude(value));
}

pub fn add(left: anytype, right: @TypeOf(left)) @TypeOf(left) {
    return pack(@TypeOf(left), arithmetic.sum(u128, unpack(left), unpack(right)));
}

pub fn subtract(left: anytype, right: @TypeOf(left)) @TypeOf(left) {
    return add(left, negate(right));
}

pub fn multiply(left: anytype, right: @TypeOf(left)) @TypeOf(left) {
    return pack(@TypeOf(left), arithmetic.product(unpack(left), unpack(right)).narrowed());
}

pub fn multiplyAdd(left: anytype, right: @TypeOf(left), addend: @TypeOf(left)) @TypeOf(left) {
    const product = arithmetic.product(unpack(left), unpack(right));
    return pack(@TypeOf(left), arithmetic.sum(u256, product, unpack(addend).widened()).narrowed());
}

pub fn divide(left: anytype, right: @TypeOf(left)) @TypeOf(left) {
    const T = @TypeOf(left);
    return pack(T, arithmetic.quotient(format.precision(T), unpack(left), unpack(right)));
}

pub fn remainder(left: anytype, right: @TypeOf(left)) @TypeOf(left) {
    return pack(@TypeOf(left), arithmetic.remainder(unpack(left), unpack(right)));
}

pub fn modulo(left: anytype, right: @TypeOf(left)) @TypeOf(left) {
    const rest = remainder(left, right);
    return if (less(left, 0)) remainder(add(rest, right), right) else rest;
}

pub fn sqrt(value: anytype) @TypeOf(value) {
    const T = @TypeOf(value);
    return pack(T, arithmetic.squareRoot(format.precision(T), unpack(value)));
}

pub fn minimum(left: anytype, right: @TypeOf(left)) @TypeOf(left) {
    return if (format.isNan(left) or precedes(right, left)) right else left;
}

pub fn maximum(left: anytype, right: @TypeOf(left)) @TypeOf(left) {
    return if (format.isNan(left) or precedes(left, right)) right else left;
}

/// As `less`, but -0 comes before 0.
fn precedes(left: anytype, right: @TypeOf(left)) bool {
    return if (format.isNegative(left) and !format.isNegative(right)) areOrdered(left, right) else less(left, right);
}

pub fn equal(left: anytype, right: @TypeOf(left)) bool {
    return areOrdered(left, right) and rank(left) == rank(right);
}

pub fn notEqual(left: anytype, right: @TypeOf(left)) bool {
    return !equal(left, right);
}

pub fn less(left: anytype, right: @TypeOf(left)) bool {
    return areOrdered(left, right) and rank(left) < rank(right);
}

pub fn lessEqual(left: anytype, right: @TypeOf(left)) bool {
    return areOrdered(left, right) and rank(left) <= rank(right);
}

pub fn greater(left: anytype, right: @TypeOf(left)) bool {
    return less(right, left);
}

pub fn greaterEqual(left: anytype, right: @TypeOf(left)) bool {
    return lessEqual(right, left);
}

fn areOrdered(left: anytype, right: @TypeOf(left)) bool {
    return !format.isNan(left) and !format.isNan(right);
}

/// An integer that is ordered as the float is. Both zeros have the same.
fn rank(value: anytype) @Int(.signed, @bitSizeOf(@TypeOf(value))) {
    const size: @Int(.signed, @bitSizeOf(@TypeOf(value))) = @bitCast(format.magnitude(value));
    return if (format.isNegative(value)) -%size else size;
}

pub fn floor(value: anytype) @TypeOf(value) {
    return whole(value, if (format.isNegative(value)) .outwards else .inwards);
}

pub fn ceil(value: anytype) @TypeOf(value) {
    return whole(value, if (format.isNegative(value)) .inwards else .outwards);
}

pub fn trunc(value: anytype) @TypeOf(value) {
    return whole(value, .inwards);
}

pub fn round(value: anytype) @TypeOf(value) {
    return whole(value, .nearest);
}

/// As seen from zero. Each value is the quarters that are added before the fraction is dropped.
const Direction = enum(u2) { inwards = 0, nearest = 2, outwards = 3 };

fn whole(value: anytype, direction: Direction) @TypeOf(value) {
    const number = unpack(value);
    if (number.class != .finite or number.exponent >= -2) return value;
    const quarters = shiftSticky(number.significand, -2 - number.exponent);
    return pack(@TypeOf(value), .init(number.is_negative, (quarters + @backingInt(direction)) >> 2, 0));
}

/// Between floats of any widths.
pub fn floatCast(comptime T: type, value: anytype) T {
    return pack(T, unpack(value));
}

pub fn floatFromInt(comptime T: type, value: anytype) T {
    const number: Number(Roomy(@TypeOf(value))) = .init(value < 0, @abs(value), 0);
    return pack(T, number.narrowed());
}

/// The whole part of `value` must fit `T`.
pub fn intFromFloat(comptime T: type, value: anytype) T {
    const number = unpack(value);
    if (number.exponent <= -128) return 0;
    var size: Roomy(T) = number.significand >> @intCast(@max(0, -number.exponent));
    if (@bitSizeOf(T) > 128) size <<= @intCast(@max(0, number.exponent));
    const bits: @Int(.unsigned, @bitSizeOf(T)) = @truncate(size);
    return @bitCast(if (number.is_negative) -%bits else bits);
}

/// Holds the magnitude of an `Integer`, and any significand.
fn Roomy(comptime Integer: type) type {
    return @Int(.unsigned, @max(128, @bitSizeOf(Integer)));
}
