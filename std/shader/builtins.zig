//! The functions of GLSL that Zig has builtins for. They add only that a literal is an `f32`.

const intrinsic = @import("../intrinsic.zig");
const operation = @import("operation.zig");

fn Float(comptime T: type) type {
    return operation.Floats(operation.Alone(T));
}

/// Rounds down. GLSL: `floor`.
pub inline fn floor(x: anytype) Float(@TypeOf(x)) {
    return @floor(intrinsic.runtime(Float(@TypeOf(x)), x));
}

/// Rounds up. GLSL: `ceil`.
pub inline fn ceil(x: anytype) Float(@TypeOf(x)) {
    return @ceil(intrinsic.runtime(Float(@TypeOf(x)), x));
}

/// Rounds towards zero. GLSL: `trunc`.
pub inline fn trunc(x: anytype) Float(@TypeOf(x)) {
    return @trunc(intrinsic.runtime(Float(@TypeOf(x)), x));
}

/// The square root. GLSL: `sqrt`.
pub inline fn sqrt(x: anytype) Float(@TypeOf(x)) {
    return @sqrt(intrinsic.runtime(Float(@TypeOf(x)), x));
}

/// e to the power `x`. GLSL: `exp`.
pub inline fn exp(x: anytype) Float(@TypeOf(x)) {
    return @exp(intrinsic.runtime(Float(@TypeOf(x)), x));
}

/// 2 to the power `x`. GLSL: `exp2`.
pub inline fn exp2(x: anytype) Float(@TypeOf(x)) {
    return @exp2(intrinsic.runtime(Float(@TypeOf(x)), x));
}

/// The natural logarithm. GLSL: `log`.
pub inline fn log(x: anytype) Float(@TypeOf(x)) {
    return @log(intrinsic.runtime(Float(@TypeOf(x)), x));
}

/// The logarithm to base 2. GLSL: `log2`.
pub inline fn log2(x: anytype) Float(@TypeOf(x)) {
    return @log2(intrinsic.runtime(Float(@TypeOf(x)), x));
}

/// The sine of an angle in radians. GLSL: `sin`.
pub inline fn sin(x: anytype) Float(@TypeOf(x)) {
    return @sin(intrinsic.runtime(Float(@TypeOf(x)), x));
}

/// The cosine of an angle in radians. GLSL: `cos`.
pub inline fn cos(x: anytype) Float(@TypeOf(x)) {
    return @cos(intrinsic.runtime(Float(@TypeOf(x)), x));
}

/// The tangent of an angle in radians. GLSL: `tan`.
pub inline fn tan(x: anytype) Float(@TypeOf(x)) {
    return @tan(intrinsic.runtime(Float(@TypeOf(x)), x));
}

/// `a * b + c`, as one operation. GLSL: `fma`.
pub inline fn fma(a: anytype, b: anytype, c: anytype) operation.Common(@TypeOf(a), @TypeOf(b), @TypeOf(c)) {
    const T = operation.Floats(operation.Common(@TypeOf(a), @TypeOf(b), @TypeOf(c)));
    return @mulAdd(T, intrinsic.runtime(T, operation.widen(T, a)), operation.widen(T, b), operation.widen(T, c));
}
