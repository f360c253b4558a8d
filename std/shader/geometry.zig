//! Lengths, angles and directions.

const operation = @import("operation.zig");
const AsVector = operation.AsVector;
const apply = operation.apply;

fn Lane(comptime T: type) type {
    return operation.Lane(AsVector(T));
}

/// Integers of fewer than 32 bits are widened first, and the sum wraps.
pub inline fn dot(a: anytype, b: AsVector(@TypeOf(a))) Product(@TypeOf(b)) {
    const Vector = @TypeOf(b);
    if (Vector == Lane(Vector)) return a * b;
    if (@typeInfo(Lane(Vector)) != .int) return apply(.dot, Lane(Vector), @as(Vector, a), b, {});
    const Wide = operation.WithLanes(Vector, Product(Vector));
    return @reduce(.Add, @as(Wide, @as(Vector, a)) *% @as(Wide, b));
}

fn Product(comptime T: type) type {
    if (T == Lane(T) or @typeInfo(Lane(T)) != .int or @bitSizeOf(Lane(T)) >= 32) return Lane(T);
    return @Int(@typeInfo(Lane(T)).int.signedness, 32);
}

pub inline fn cross(a: anytype, b: AsVector(@TypeOf(a))) @TypeOf(b) {
    if (@TypeOf(b) != @Vector(3, Lane(@TypeOf(b)))) @compileError("a cross product needs vectors of 3 lanes");
    return apply(.cross, @TypeOf(b), @as(@TypeOf(b), a), b, {});
}

pub inline fn length(v: anytype) Lane(@TypeOf(v)) {
    return apply(.length, Lane(@TypeOf(v)), @as(AsVector(@TypeOf(v)), v), {}, {});
}

pub inline fn distance(a: anytype, b: AsVector(@TypeOf(a))) Lane(@TypeOf(b)) {
    return apply(.distance, Lane(@TypeOf(b)), @as(@TypeOf(b), a), b, {});
}

pub inline fn normalize(v: anytype) AsVector(@TypeOf(v)) {
    return apply(.normalize, AsVector(@TypeOf(v)), @as(AsVector(@TypeOf(v)), v), {}, {});
}

/// `normal` if `reference` faces against `incident`, and otherwise its opposite.
pub inline fn faceforward(normal: anytype, incident: AsVector(@TypeOf(normal)), reference: @TypeOf(incident)) @TypeOf(incident) {
    return apply(.face_forward, @TypeOf(incident), @as(@TypeOf(incident), normal), incident, reference);
}

/// `normal` must have length 1.
pub inline fn reflect(incident: anytype, normal: AsVector(@TypeOf(incident))) @TypeOf(normal) {
    return apply(.reflect, @TypeOf(normal), @as(@TypeOf(normal), incident), normal, {});
}

/// Both vectors must have length 1. Total internal reflection gives zero.
pub inline fn refract(incident: anytype, normal: AsVector(@TypeOf(incident)), ratio: Lane(@TypeOf(normal))) @TypeOf(normal) {
    return apply(.refract, @TypeOf(normal), @as(@TypeOf(normal), incident), normal, ratio);
}
