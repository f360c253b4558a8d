//! The trigonometric and hyperbolic functions that Zig has no builtins for. Each works lane by lane.

const operation = @import("operation.zig");
const Alone = operation.Alone;
const Common = operation.Common;

/// Converts an angle from degrees. GLSL: `radians`.
pub inline fn radians(angle: anytype) Alone(@TypeOf(angle)) {
    return operation.unary(.radians, Alone(@TypeOf(angle)), angle);
}

/// Converts an angle from radians. GLSL: `degrees`.
pub inline fn degrees(angle: anytype) Alone(@TypeOf(angle)) {
    return operation.unary(.degrees, Alone(@TypeOf(angle)), angle);
}

/// The angle from -pi/2 to pi/2 that has this sine. GLSL: `asin`.
pub inline fn asin(sine: anytype) Alone(@TypeOf(sine)) {
    return operation.unary(.asin, Alone(@TypeOf(sine)), sine);
}

/// The angle from 0 to pi that has this cosine. GLSL: `acos`.
pub inline fn acos(cosine: anytype) Alone(@TypeOf(cosine)) {
    return operation.unary(.acos, Alone(@TypeOf(cosine)), cosine);
}

/// The angle from -pi/2 to pi/2 that has this tangent. GLSL: `atan`.
pub inline fn atan(tangent: anytype) Alone(@TypeOf(tangent)) {
    return operation.unary(.atan, Alone(@TypeOf(tangent)), tangent);
}

/// The angle of a point other than the origin, from -pi to pi. GLSL: `atan(y, x)`.
pub inline fn atan2(y: anytype, x: anytype) Common(@TypeOf(y), @TypeOf(x), comptime_int) {
    return operation.binary(.atan2, Common(@TypeOf(y), @TypeOf(x), comptime_int), y, x);
}

/// The hyperbolic sine. GLSL: `sinh`.
pub inline fn sinh(x: anytype) Alone(@TypeOf(x)) {
    return operation.unary(.sinh, Alone(@TypeOf(x)), x);
}

/// The hyperbolic cosine. GLSL: `cosh`.
pub inline fn cosh(x: anytype) Alone(@TypeOf(x)) {
    return operation.unary(.cosh, Alone(@TypeOf(x)), x);
}

/// The hyperbolic tangent. GLSL: `tanh`.
pub inline fn tanh(x: anytype) Alone(@TypeOf(x)) {
    return operation.unary(.tanh, Alone(@TypeOf(x)), x);
}

/// The inverse of `sinh`. GLSL: `asinh`.
pub inline fn asinh(x: anytype) Alone(@TypeOf(x)) {
    return operation.unary(.asinh, Alone(@TypeOf(x)), x);
}

/// The inverse of `cosh`, for an `x` of at least 1. GLSL: `acosh`.
pub inline fn acosh(x: anytype) Alone(@TypeOf(x)) {
    return operation.unary(.acosh, Alone(@TypeOf(x)), x);
}

/// The inverse of `tanh`, for an `x` between -1 and 1. GLSL: `atanh`.
pub inline fn atanh(x: anytype) Alone(@TypeOf(x)) {
    return operation.unary(.atanh, Alone(@TypeOf(x)), x);
}
