//! Clamping, interpolation, signs and angles, for scalars and vectors.

const math = @import("../math.zig");

pub fn clamp(val: anytype, lower: anytype, upper: anytype) @TypeOf(val, lower, upper) {
    return @max(lower, @min(val, upper));
}

/// `a` where `t` is 0, and `b` where it is 1.
pub fn lerp(a: anytype, b: anytype, t: anytype) @TypeOf(a, b, t) {
    return @mulAdd(@TypeOf(a, b, t), b - a, t, a);
}

/// -1, 0 or 1, in the smallest integer type that can hold the result.
pub inline fn sign(n: anytype) SignOf(@TypeOf(n)) {
    const T = @TypeOf(n);
    if (@typeInfo(T) != .vector) return if (n > 0) 1 else if (n < 0) -1 else 0;
    var result: SignOf(T) = undefined;
    inline for (0..@typeInfo(T).vector.len) |lane| result[lane] = if (n[lane] > 0) 1 else if (n[lane] < 0) -1 else 0;
    return result;
}

fn SignOf(comptime T: type) type {
    return switch (@typeInfo(T)) {
        .vector => |info| @Vector(info.len, SignOf(info.child)),
        .int => math.IntFittingRange(@max(-1, math.minInt(T)), @min(1, math.maxInt(T))),
        .float => i2,
        else => comptime_int,
    };
}

/// `x` brought into [-r, r) by a multiple of 2r.
pub fn wrap(x: anytype, r: anytype) @TypeOf(x) {
    const T = @TypeOf(x);
    const Wide = switch (@typeInfo(T)) {
        .int => |info| @Int(.signed, info.bits + 2),
        .vector => |info| if (@typeInfo(info.child) == .int) @Vector(info.len, @Int(.signed, @bitSizeOf(info.child) + 2)) else T,
        else => T,
    };
    const radius: Wide = r;
    const wrapped = @mod(x + radius, radius + radius) - radius;
    return if (Wide == T) wrapped else @intCast(wrapped);
}

pub fn radiansToDegrees(ang: anytype) Angle(@TypeOf(ang)) {
    return scale(Angle(@TypeOf(ang)), ang, math.deg_per_rad);
}

pub fn degreesToRadians(ang: anytype) Angle(@TypeOf(ang)) {
    return scale(Angle(@TypeOf(ang)), ang, math.rad_per_deg);
}

fn Angle(comptime T: type) type {
    return if (T == comptime_int) comptime_float else T;
}

inline fn scale(comptime T: type, x: T, comptime factor: comptime_float) T {
    return x * @as(T, if (@typeInfo(T) == .vector) @splat(factor) else factor);
}

pub inline fn sin(value: anytype) @TypeOf(value) {
    return @sin(value);
}

pub inline fn cos(value: anytype) @TypeOf(value) {
    return @cos(value);
}

pub inline fn tan(value: anytype) @TypeOf(value) {
    return @tan(value);
}

pub inline fn exp(value: anytype) @TypeOf(value) {
    return @exp(value);
}

pub inline fn exp2(value: anytype) @TypeOf(value) {
    return @exp2(value);
}

pub inline fn round(value: anytype) @TypeOf(value) {
    return @round(value);
}

pub inline fn trunc(value: anytype) @TypeOf(value) {
    return @trunc(value);
}

pub inline fn floor(value: anytype) @TypeOf(value) {
    return @floor(value);
}

pub inline fn ceil(value: anytype) @TypeOf(value) {
    return @ceil(value);
}
