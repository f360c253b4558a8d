//! The intrinsics that the library uses, in plain Zig and under the names that their table gives them.

const math = @import("std").math;
const operation = @import("operation.zig");
const numbers = @import("numbers.zig");
const Lane = operation.Lane;
const widen = operation.widen;

pub fn apply(comptime operation_name: @EnumLiteral(), comptime Result: type, a: anytype, b: anytype, c: anytype) Result {
    @setEvalBranchQuota(100_000);
    const name = @tagName(operation_name);
    const takes_integers = @hasField(enum { abs, sign, min, max, clamp }, name);
    if (!takes_integers or @typeInfo(Lane(@TypeOf(a))) != .int) _ = operation.Floats(@TypeOf(a));
    if (@hasDecl(whole, name)) return call(Result, @field(whole, name), a, b, c);
    if (Result == Lane(Result)) return call(Result, @field(lanewise, name), a, b, c);
    var result: Result = undefined;
    inline for (0..@typeInfo(Result).vector.len) |index| {
        result[index] = call(Lane(Result), @field(lanewise, name), a[index], lane(b, index), lane(c, index));
    }
    return result;
}

fn call(comptime Result: type, comptime function: anytype, a: anytype, b: anytype, c: anytype) Result {
    return if (@TypeOf(b) == void) function(a) else if (@TypeOf(c) == void) function(a, b) else function(a, b, c);
}

fn lane(operand: anytype, comptime index: usize) Lane(@TypeOf(operand)) {
    return if (@TypeOf(operand) != void) operand[index];
}

const lanewise = struct {
    pub fn abs(x: anytype) @TypeOf(x) {
        return if (@typeInfo(@TypeOf(x)) == .float) @abs(x) else @bitCast(@abs(x));
    }
    pub fn sign(x: anytype) @TypeOf(x) {
        const T = @TypeOf(x);
        return @as(T, @intFromBool(x > 0)) - @as(T, @intFromBool(x < 0));
    }
    /// GLSL lets a half go either way, and devices take it to the even side.
    pub const round = round_even;
    pub fn round_even(x: anytype) @TypeOf(x) {
        return if (@abs(x - @trunc(x)) == 0.5) 2 * @round(x / 2) else @round(x);
    }
    pub fn fract(x: anytype) @TypeOf(x) {
        return x - @floor(x);
    }
    pub fn mod(x: anytype, y: @TypeOf(x)) @TypeOf(x) {
        return x - y * @floor(x / y);
    }
    pub fn min(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
        return @min(a, b);
    }
    pub fn max(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
        return @max(a, b);
    }
    pub fn clamp(x: anytype, low: @TypeOf(x), high: @TypeOf(x)) @TypeOf(x) {
        return @min(@max(x, low), high);
    }
    pub fn mix(a: anytype, b: @TypeOf(a), weight: @TypeOf(a)) @TypeOf(a) {
        return a * (1 - weight) + b * weight;
    }
    pub fn step(edge: anytype, x: @TypeOf(edge)) @TypeOf(x) {
        return if (x < edge) 0 else 1;
    }
    pub fn smoothstep(low: anytype, high: @TypeOf(low), x: @TypeOf(low)) @TypeOf(x) {
        const along = clamp((x - low) / (high - low), 0, 1);
        return along * along * (3 - 2 * along);
    }
    pub const is_nan = math.isNan;
    pub const is_inf = math.isInf;
    pub const ldexp = math.ldexp;
    pub fn significand(x: anytype) @TypeOf(x) {
        return math.frexp(x).significand;
    }
    pub fn exponent(x: anytype) i32 {
        return math.frexp(x).exponent;
    }

    pub fn pow(base: anytype, power: @TypeOf(base)) @TypeOf(base) {
        return math.pow(@TypeOf(base), base, power);
    }
    pub fn inverse_sqrt(x: anytype) @TypeOf(x) {
        return 1 / @sqrt(x);
    }

    pub const radians = math.degreesToRadians;
    pub const degrees = math.radiansToDegrees;
    pub const asin = math.asin;
    pub const acos = math.acos;
    pub const atan = math.atan;
    pub const atan2 = math.atan2;
    pub const sinh = math.sinh;
    pub const cosh = math.cosh;
    pub const tanh = math.tanh;
    pub const asinh = math.asinh;
    pub const acosh = math.acosh;
    pub const atanh = math.atanh;
};

const whole = struct {
    pub fn modf(x: anytype) numbers.Parts(@TypeOf(x)) {
        return .{ .fraction = x - @trunc(x), .whole = @trunc(x) };
    }
    pub fn frexp(x: anytype) numbers.Scientific(@TypeOf(x)) {
        const Exponent = operation.WithLanes(@TypeOf(x), i32);
        return .{ .significand = apply(.significand, @TypeOf(x), x, {}, {}), .exponent = apply(.exponent, Exponent, x, {}, {}) };
    }
    pub fn dot(a: anytype, b: @TypeOf(a)) Lane(@TypeOf(a)) {
        return if (@typeInfo(@TypeOf(a)) == .vector) @reduce(.Add, a * b) else a * b;
    }
    pub fn cross(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
        return .{ a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0] };
    }
    pub fn length(v: anytype) Lane(@TypeOf(v)) {
        return @sqrt(dot(v, v));
    }
    pub fn distance(a: anytype, b: @TypeOf(a)) Lane(@TypeOf(a)) {
        return length(a - b);
    }
    pub fn normalize(v: anytype) @TypeOf(v) {
        return v / widen(@TypeOf(v), length(v));
    }
    pub fn face_forward(normal: anytype, incident: @TypeOf(normal), reference: @TypeOf(normal)) @TypeOf(normal) {
        return if (dot(reference, incident) < 0) normal else -normal;
    }
    pub fn reflect(incident: anytype, normal: @TypeOf(incident)) @TypeOf(incident) {
        return incident - normal * widen(@TypeOf(normal), 2 * dot(normal, incident));
    }
    pub fn refract(incident: anytype, normal: @TypeOf(incident), ratio: Lane(@TypeOf(incident))) @TypeOf(incident) {
        const V = @TypeOf(incident);
        const cosine = dot(normal, incident);
        const squared = 1 - ratio * ratio * (1 - cosine * cosine);
        if (squared < 0) return widen(V, 0);
        return incident * widen(V, ratio) - normal * widen(V, ratio * cosine + @sqrt(squared));
    }
};

pub const pack_unorm4x8 = Normalized(u8).pack;
pub const pack_snorm4x8 = Normalized(i8).pack;
pub const pack_unorm2x16 = Normalized(u16).pack;
pub const pack_snorm2x16 = Normalized(i16).pack;
pub const unpack_unorm4x8 = Normalized(u8).unpack;
pub const unpack_snorm4x8 = Normalized(i8).unpack;
pub const unpack_unorm2x16 = Normalized(u16).unpack;
pub const unpack_snorm2x16 = Normalized(i16).unpack;

/// A word of fixed-point fractions, each an `Integer`.
fn Normalized(comptime Integer: type) type {
    const count = 32 / @bitSizeOf(Integer);
    const limit = math.maxInt(Integer);
    const least = if (math.minInt(Integer) < 0) -1 else 0;
    return struct {
        fn pack(fractions: @Vector(count, f32)) u32 {
            var parts: [count]Integer = undefined;
            inline for (&parts, 0..) |*part, index| {
                part.* = @intFromFloat(lanewise.round_even(lanewise.clamp(fractions[index], least, 1) * limit));
            }
            return @bitCast(parts);
        }

        fn unpack(word: u32) @Vector(count, f32) {
            const parts: [count]Integer = @bitCast(word);
            var fractions: @Vector(count, f32) = undefined;
            inline for (parts, 0..) |part, index| fractions[index] = @max(@as(f32, part) / limit, least);
            return fractions;
        }
    };
}

pub fn pack_half2x16(floats: @Vector(2, f32)) u32 {
    return @bitCast([2]f16{ @floatCast(floats[0]), @floatCast(floats[1]) });
}

pub fn unpack_half2x16(word: u32) @Vector(2, f32) {
    const halves: [2]f16 = @bitCast(word);
    return .{ halves[0], halves[1] };
}

pub fn pack_double2x32(words: @Vector(2, u32)) f64 {
    return @bitCast(words);
}

pub fn unpack_double2x32(double: f64) @Vector(2, u32) {
    return @bitCast(double);
}
