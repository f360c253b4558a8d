//! Lengths, angles and directions.

const operation = @import("operation.zig");
const Lane = operation.Lane;
const apply = operation.apply;

pub inline fn dot(a: anytype, b: @TypeOf(a)) Lane(@TypeOf(a)) {
    return if (@TypeOf(a) == Lane(@TypeOf(a))) a * b else apply(.dot, Lane(@TypeOf(a)), a, b, {});
}

pub inline fn cross(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
    if (@TypeOf(a) != @Vector(3, Lane(@TypeOf(a)))) @compileError("a cross product needs vectors of 3 lanes");
    return apply(.cross, @TypeOf(a), a, b, {});
}

pub inline fn length(v: anytype) Lane(@TypeOf(v)) {
    return apply(.length, Lane(@TypeOf(v)), v, {}, {});
}

pub inline fn distance(a: anytype, b: @TypeOf(a)) Lane(@TypeOf(a)) {
    return apply(.distance, Lane(@TypeOf(a)), a, b, {});
}

pub inline fn normalize(v: anytype) @TypeOf(v) {
    return apply(.normalize, @TypeOf(v), v, {}, {});
}

/// `normal` if `reference` faces against `incident`, and otherwise its opposite.
pub inline fn faceforward(normal: anytype, incident: @TypeOf(normal), reference: @TypeOf(normal)) @TypeOf(normal) {
    return apply(.face_forward, @TypeOf(normal), normal, incident, reference);
}

/// `normal` must have length 1.
pub inline fn reflect(incident: anytype, normal: @TypeOf(incident)) @TypeOf(incident) {
    return apply(.reflect, @TypeOf(incident), incident, normal, {});
}

/// Both vectors must have length 1. Total internal reflection gives zero.
pub inline fn refract(incident: anytype, normal: @TypeOf(incident), ratio: Lane(@TypeOf(incident))) @TypeOf(incident) {
    return apply(.refract, @TypeOf(incident), incident, normal, ratio);
}
