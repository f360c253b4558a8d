//! Classifies floats, and takes them apart.

const operation = @import("operation.zig");
const WithLanes = operation.WithLanes;

/// Whether each lane is NaN. GLSL: `isnan`.
pub inline fn isnan(x: anytype) WithLanes(@TypeOf(x), bool) {
    return operation.apply(.is_nan, WithLanes(@TypeOf(x), bool), x, {}, {});
}

/// Whether each lane is infinite. GLSL: `isinf`.
pub inline fn isinf(x: anytype) WithLanes(@TypeOf(x), bool) {
    return operation.apply(.is_inf, WithLanes(@TypeOf(x), bool), x, {}, {});
}

/// `x` times 2 to the `exponent`. GLSL: `ldexp`.
pub inline fn ldexp(x: anytype, exponent: WithLanes(@TypeOf(x), i32)) @TypeOf(x) {
    return operation.apply(.ldexp, @TypeOf(x), x, exponent, {});
}

/// The `.fraction` and the `.whole` part of a float. Both have the sign of `x`. GLSL: `modf`.
pub inline fn modf(x: anytype) Parts(@TypeOf(x)) {
    return operation.apply(.modf, Parts(@TypeOf(x)), x, {}, {});
}

/// A float as `.significand` times 2 to the `.exponent`. The significand's magnitude is at least a half and below 1,
/// unless `x` is zero. GLSL: `frexp`.
pub inline fn frexp(x: anytype) Scientific(@TypeOf(x)) {
    return operation.apply(.frexp, Scientific(@TypeOf(x)), x, {}, {});
}

pub fn Parts(comptime T: type) type {
    return struct { fraction: T, whole: T };
}

pub fn Scientific(comptime T: type) type {
    return struct { significand: T, exponent: WithLanes(T, i32) };
}
