//! The everyday functions of GLSL. Each works lane by lane, and a number beside a vector stands for all its lanes.

const operation = @import("operation.zig");
const Alone = operation.Alone;
const Common = operation.Common;

/// The magnitude of a float or an integer, in the same type. GLSL: `abs`.
pub inline fn abs(x: anytype) Alone(@TypeOf(x)) {
    return operation.unary(.abs, Alone(@TypeOf(x)), x);
}

/// -1, 0 or 1. GLSL: `sign`.
pub inline fn sign(x: anytype) Alone(@TypeOf(x)) {
    return operation.unary(.sign, Alone(@TypeOf(x)), x);
}

/// The nearest whole number. A half may go either way. GLSL: `round`.
pub inline fn round(x: anytype) Alone(@TypeOf(x)) {
    return operation.unary(.round, Alone(@TypeOf(x)), x);
}

/// The nearest whole number. A half goes to the even one. GLSL: `roundEven`.
pub inline fn roundEven(x: anytype) Alone(@TypeOf(x)) {
    return operation.unary(.round_even, Alone(@TypeOf(x)), x);
}

/// `x - floor(x)`. GLSL: `fract`.
pub inline fn fract(x: anytype) Alone(@TypeOf(x)) {
    return operation.unary(.fract, Alone(@TypeOf(x)), x);
}

/// `x - divisor * floor(x / divisor)`, for floats. GLSL: `mod`.
pub inline fn mod(x: anytype, divisor: anytype) Common(@TypeOf(x), @TypeOf(divisor), comptime_int) {
    return operation.binary(.mod, Common(@TypeOf(x), @TypeOf(divisor), comptime_int), x, divisor);
}

/// The lesser of two. The result is undefined if one is NaN. GLSL: `min`.
pub inline fn min(a: anytype, b: anytype) Common(@TypeOf(a), @TypeOf(b), comptime_int) {
    return operation.binary(.min, Common(@TypeOf(a), @TypeOf(b), comptime_int), a, b);
}

/// The greater of two. The result is undefined if one is NaN. GLSL: `max`.
pub inline fn max(a: anytype, b: anytype) Common(@TypeOf(a), @TypeOf(b), comptime_int) {
    return operation.binary(.max, Common(@TypeOf(a), @TypeOf(b), comptime_int), a, b);
}

/// `x`, brought within `low` and `high`, which must be in order. GLSL: `clamp`.
pub inline fn clamp(x: anytype, low: anytype, high: anytype) Common(@TypeOf(x), @TypeOf(low), @TypeOf(high)) {
    return operation.ternary(.clamp, Common(@TypeOf(x), @TypeOf(low), @TypeOf(high)), x, low, high);
}

/// Blends from `a`, at a weight of 0, to `b`, at 1. GLSL: `mix`.
pub inline fn mix(a: anytype, b: anytype, weight: anytype) Common(@TypeOf(a), @TypeOf(b), @TypeOf(weight)) {
    return operation.ternary(.mix, Common(@TypeOf(a), @TypeOf(b), @TypeOf(weight)), a, b, weight);
}

/// 0 if `x` is below `edge`, and otherwise 1. GLSL: `step`.
pub inline fn step(edge: anytype, x: anytype) Common(@TypeOf(edge), @TypeOf(x), comptime_int) {
    return operation.binary(.step, Common(@TypeOf(edge), @TypeOf(x), comptime_int), edge, x);
}

/// Rises smoothly from 0 at `low` to 1 at `high`, which must be greater. GLSL: `smoothstep`.
pub inline fn smoothstep(low: anytype, high: anytype, x: anytype) Common(@TypeOf(low), @TypeOf(high), @TypeOf(x)) {
    return operation.ternary(.smoothstep, Common(@TypeOf(low), @TypeOf(high), @TypeOf(x)), low, high, x);
}

/// `base` to a power. The result is undefined for a negative base, and for 0 unless the power is positive. GLSL: `pow`.
pub inline fn pow(base: anytype, power: anytype) Common(@TypeOf(base), @TypeOf(power), comptime_int) {
    return operation.binary(.pow, Common(@TypeOf(base), @TypeOf(power), comptime_int), base, power);
}

/// `1 / sqrt(x)`, for a positive `x`. GLSL: `inversesqrt`.
pub inline fn inversesqrt(x: anytype) Alone(@TypeOf(x)) {
    return operation.unary(.inverse_sqrt, Alone(@TypeOf(x)), x);
}
