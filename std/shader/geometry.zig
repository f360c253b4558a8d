//! Lengths, angles and directions.

const assembly = @import("assembly.zig");
const Lane = assembly.Lane;
const apply = assembly.apply;

pub inline fn dot(a: anytype, b: @TypeOf(a)) Lane(@TypeOf(a)) {
    return if (@TypeOf(a) == Lane(@TypeOf(a))) a * b else apply("OpDot", Lane(@TypeOf(a)), a, b, {});
}

pub inline fn cross(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
    if (@TypeOf(a) != @Vector(3, Lane(@TypeOf(a)))) @compileError("a cross product needs vectors of 3 lanes");
    return apply("Cross", @TypeOf(a), a, b, {});
}

pub inline fn length(v: anytype) Lane(@TypeOf(v)) {
    return apply("Length", Lane(@TypeOf(v)), v, {}, {});
}

pub inline fn distance(a: anytype, b: @TypeOf(a)) Lane(@TypeOf(a)) {
    return apply("Distance", Lane(@TypeOf(a)), a, b, {});
}

pub inline fn normalize(v: anytype) @TypeOf(v) {
    return apply("Normalize", @TypeOf(v), v, {}, {});
}

/// `normal` if `reference` faces against `incident`, and otherwise its opposite.
pub inline fn faceforward(normal: anytype, incident: @TypeOf(normal), reference: @TypeOf(normal)) @TypeOf(normal) {
    return apply("FaceForward", @TypeOf(normal), normal, incident, reference);
}

/// `normal` must have length 1.
pub inline fn reflect(incident: anytype, normal: @TypeOf(incident)) @TypeOf(incident) {
    return apply("Reflect", @TypeOf(incident), incident, normal, {});
}

/// Both vectors must have length 1. Total internal reflection gives zero.
pub inline fn refract(incident: anytype, normal: @TypeOf(incident), ratio: Lane(@TypeOf(incident))) @TypeOf(incident) {
    return apply("Refract", @TypeOf(incident), incident, normal, ratio);
}
