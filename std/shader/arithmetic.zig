//! Zig's operators for any mix of vectors and numbers, where a number stands for all the lanes.

const operation = @import("operation.zig");
const widen = operation.widen;

fn Result(comptime A: type, comptime B: type) type {
    return operation.Common(A, B, comptime_int);
}

/// The sum of two vectors or numbers, in any mix. GLSL: `a + b`.
pub inline fn add(a: anytype, b: anytype) Result(@TypeOf(a), @TypeOf(b)) {
    const T = Result(@TypeOf(a), @TypeOf(b));
    return widen(T, a) + widen(T, b);
}

/// The difference of two vectors or numbers, in any mix. GLSL: `a - b`.
pub inline fn sub(a: anytype, b: anytype) Result(@TypeOf(a), @TypeOf(b)) {
    const T = Result(@TypeOf(a), @TypeOf(b));
    return widen(T, a) - widen(T, b);
}

/// The product, lane by lane, of two vectors or numbers in any mix. GLSL: `a * b`.
pub inline fn mul(a: anytype, b: anytype) Result(@TypeOf(a), @TypeOf(b)) {
    const T = Result(@TypeOf(a), @TypeOf(b));
    return widen(T, a) * widen(T, b);
}

/// The quotient of two vectors or numbers, in any mix. Integers round towards zero. GLSL: `a / b`.
pub inline fn div(a: anytype, b: anytype) Result(@TypeOf(a), @TypeOf(b)) {
    const T = Result(@TypeOf(a), @TypeOf(b));
    return if (@typeInfo(operation.Lane(T)) == .int) @divTrunc(widen(T, a), widen(T, b)) else widen(T, a) / widen(T, b);
}

/// A vector times a number. GLSL: `v * factor`.
pub inline fn scale(v: anytype, factor: operation.Lane(operation.AsVector(@TypeOf(v)))) operation.AsVector(@TypeOf(v)) {
    return mul(v, factor);
}

/// Clamps to the range from 0 to 1. GLSL: `clamp(x, 0.0, 1.0)`.
pub inline fn saturate(x: anytype) Result(@TypeOf(x), comptime_int) {
    return operation.ternary(.clamp, Result(@TypeOf(x), comptime_int), x, 0, 1);
}
