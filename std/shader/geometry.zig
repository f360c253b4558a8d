//! Lengths, angles and directions.

const operation = @import("operation.zig");
const AsVector = operation.AsVector;
const apply = operation.apply;

fn Lane(comptime T: type) type {
    return operation.Lane(AsVector(T));
}

/// The sum of the products of the lanes. Integers of fewer than 32 bits are widened first, and the sum wraps.
/// GLSL: `dot`.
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

/// The cross product of two vectors of 3 lanes. GLSL: `cross`.
pub inline fn cross(a: anytype, b: AsVector(@TypeOf(a))) @TypeOf(b) {
    if (@TypeOf(b) != @Vector(3, Lane(@TypeOf(b)))) @compileError("a cross product needs vectors of 3 lanes");
    return apply(.cross, @TypeOf(b), @as(@TypeOf(b), a), b, {});
}

/// The Euclidean length. GLSL: `length`.
pub inline fn length(v: anytype) Lane(@TypeOf(v)) {
    return apply(.length, Lane(@TypeOf(v)), @as(AsVector(@TypeOf(v)), v), {}, {});
}

/// The length of `a - b`. GLSL: `distance`.
pub inline fn distance(a: anytype, b: AsVector(@TypeOf(a))) Lane(@TypeOf(b)) {
    return apply(.distance, Lane(@TypeOf(b)), @as(@TypeOf(b), a), b, {});
}

/// The vector of length 1 in the same direction. GLSL: `normalize`.
pub inline fn normalize(v: anytype) AsVector(@TypeOf(v)) {
    return apply(.normalize, AsVector(@TypeOf(v)), @as(AsVector(@TypeOf(v)), v), {}, {});
}

/// `normal` if `reference` faces against `incident`, and otherwise its opposite. GLSL: `faceforward`.
pub inline fn faceforward(normal: anytype, incident: AsVector(@TypeOf(normal)), reference: @TypeOf(incident)) @TypeOf(incident) {
    return apply(.face_forward, @TypeOf(incident), @as(@TypeOf(incident), normal), incident, reference);
}

/// The direction in which `incident` leaves a mirror. `normal` must have length 1. GLSL: `reflect`.
pub inline fn reflect(incident: anytype, normal: AsVector(@TypeOf(incident))) @TypeOf(normal) {
    return apply(.reflect, @TypeOf(normal), @as(@TypeOf(normal), incident), normal, {});
}

/// The direction in which `incident` goes on, for a ratio of indices of refraction. Both vectors must have length 1.
/// Total internal reflection gives zero. GLSL: `refract`.
pub inline fn refract(incident: anytype, normal: AsVector(@TypeOf(incident)), ratio: Lane(@TypeOf(normal))) @TypeOf(normal) {
    return apply(.refract, @TypeOf(normal), @as(@TypeOf(normal), incident), normal, ratio);
}
