//! The instructions that the library uses, in plain Zig and under their SPIR-V names.

const math = @import("std").math;
const assembly = @import("assembly.zig");
const numbers = @import("numbers.zig");
const Lane = assembly.Lane;
const widen = assembly.widen;

/// Whether SPIR-V has the instruction for floats other than `f32`.
pub fn hasInstruction(comptime name: []const u8, comptime Float: type) bool {
    const Narrow = enum { Radians, Degrees, Sin, Cos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Pow, Exp, Exp2, Log, Log2 };
    return Float == f16 or (Float == f64 and !@hasField(Narrow, name));
}

pub fn apply(comptime name: []const u8, comptime Result: type, a: anytype, b: anytype, c: anytype) Result {
    @setEvalBranchQuota(100_000);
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
    pub fn Abs(x: anytype) @TypeOf(x) {
        return if (@typeInfo(@TypeOf(x)) == .float) @abs(x) else @bitCast(@abs(x));
    }
    pub fn Sign(x: anytype) @TypeOf(x) {
        const T = @TypeOf(x);
        return @as(T, @intFromBool(x > 0)) - @as(T, @intFromBool(x < 0));
    }
    pub fn Floor(x: anytype) @TypeOf(x) {
        return @floor(x);
    }
    pub fn Ceil(x: anytype) @TypeOf(x) {
        return @ceil(x);
    }
    pub fn Trunc(x: anytype) @TypeOf(x) {
        return @trunc(x);
    }
    /// GLSL lets a half go either way, and devices take it to the even side.
    pub const Round = RoundEven;
    pub fn RoundEven(x: anytype) @TypeOf(x) {
        return if (@abs(x - @trunc(x)) == 0.5) 2 * @round(x / 2) else @round(x);
    }
    pub fn Fract(x: anytype) @TypeOf(x) {
        return x - @floor(x);
    }
    pub fn OpFMod(x: anytype, y: @TypeOf(x)) @TypeOf(x) {
        return x - y * @floor(x / y);
    }
    pub fn Min(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
        return @min(a, b);
    }
    pub fn Max(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
        return @max(a, b);
    }
    pub fn Clamp(x: anytype, low: @TypeOf(x), high: @TypeOf(x)) @TypeOf(x) {
        return @min(@max(x, low), high);
    }
    pub fn FMix(a: anytype, b: @TypeOf(a), weight: @TypeOf(a)) @TypeOf(a) {
        return a * (1 - weight) + b * weight;
    }
    pub fn Step(edge: anytype, x: @TypeOf(edge)) @TypeOf(x) {
        return if (x < edge) 0 else 1;
    }
    pub fn SmoothStep(low: anytype, high: @TypeOf(low), x: @TypeOf(low)) @TypeOf(x) {
        const along = Clamp((x - low) / (high - low), 0, 1);
        return along * along * (3 - 2 * along);
    }
    pub fn Fma(a: anytype, b: @TypeOf(a), c: @TypeOf(a)) @TypeOf(a) {
        return @mulAdd(@TypeOf(a), a, b, c);
    }
    pub const OpIsNan = math.isNan;
    pub const OpIsInf = math.isInf;
    pub const Ldexp = math.ldexp;
    pub fn significand(x: anytype) @TypeOf(x) {
        return math.frexp(x).significand;
    }
    pub fn exponent(x: anytype) i32 {
        return math.frexp(x).exponent;
    }

    pub fn Pow(base: anytype, power: @TypeOf(base)) @TypeOf(base) {
        return math.pow(@TypeOf(base), base, power);
    }
    pub fn Exp(x: anytype) @TypeOf(x) {
        return @exp(x);
    }
    pub fn Exp2(x: anytype) @TypeOf(x) {
        return @exp2(x);
    }
    pub fn Log(x: anytype) @TypeOf(x) {
        return @log(x);
    }
    pub fn Log2(x: anytype) @TypeOf(x) {
        return @log2(x);
    }
    pub fn Sqrt(x: anytype) @TypeOf(x) {
        return @sqrt(x);
    }
    pub fn InverseSqrt(x: anytype) @TypeOf(x) {
        return 1 / @sqrt(x);
    }

    pub const Radians = math.degreesToRadians;
    pub const Degrees = math.radiansToDegrees;
    pub fn Sin(x: anytype) @TypeOf(x) {
        return @sin(x);
    }
    pub fn Cos(x: anytype) @TypeOf(x) {
        return @cos(x);
    }
    pub fn Tan(x: anytype) @TypeOf(x) {
        return @tan(x);
    }
    pub const Asin = math.asin;
    pub const Acos = math.acos;
    pub const Atan = math.atan;
    pub const Atan2 = math.atan2;
    pub const Sinh = math.sinh;
    pub const Cosh = math.cosh;
    pub const Tanh = math.tanh;
    pub const Asinh = math.asinh;
    pub const Acosh = math.acosh;
    pub const Atanh = math.atanh;
};

const whole = struct {
    pub fn ModfStruct(x: anytype) numbers.Parts(@TypeOf(x)) {
        return .{ .fraction = x - @trunc(x), .whole = @trunc(x) };
    }
    pub fn FrexpStruct(x: anytype) numbers.Scientific(@TypeOf(x)) {
        const Exponent = assembly.WithLanes(@TypeOf(x), i32);
        return .{ .significand = apply("significand", @TypeOf(x), x, {}, {}), .exponent = apply("exponent", Exponent, x, {}, {}) };
    }
    pub fn OpDot(a: anytype, b: @TypeOf(a)) Lane(@TypeOf(a)) {
        return if (@typeInfo(@TypeOf(a)) == .vector) @reduce(.Add, a * b) else a * b;
    }
    pub fn Cross(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
        return .{ a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0] };
    }
    pub fn Length(v: anytype) Lane(@TypeOf(v)) {
        return @sqrt(OpDot(v, v));
    }
    pub fn Distance(a: anytype, b: @TypeOf(a)) Lane(@TypeOf(a)) {
        return Length(a - b);
    }
    pub fn Normalize(v: anytype) @TypeOf(v) {
        return v / widen(@TypeOf(v), Length(v));
    }
    pub fn FaceForward(normal: anytype, incident: @TypeOf(normal), reference: @TypeOf(normal)) @TypeOf(normal) {
        return if (OpDot(reference, incident) < 0) normal else -normal;
    }
    pub fn Reflect(incident: anytype, normal: @TypeOf(incident)) @TypeOf(incident) {
        return incident - normal * widen(@TypeOf(normal), 2 * OpDot(normal, incident));
    }
    pub fn Refract(incident: anytype, normal: @TypeOf(incident), ratio: Lane(@TypeOf(incident))) @TypeOf(incident) {
        const V = @TypeOf(incident);
        const cosine = OpDot(normal, incident);
        const squared = 1 - ratio * ratio * (1 - cosine * cosine);
        if (squared < 0) return widen(V, 0);
        return incident * widen(V, ratio) - normal * widen(V, ratio * cosine + @sqrt(squared));
    }
};

pub const PackUnorm4x8 = Normalized(u8).pack;
pub const PackSnorm4x8 = Normalized(i8).pack;
pub const PackUnorm2x16 = Normalized(u16).pack;
pub const PackSnorm2x16 = Normalized(i16).pack;
pub const UnpackUnorm4x8 = Normalized(u8).unpack;
pub const UnpackSnorm4x8 = Normalized(i8).unpack;
pub const UnpackUnorm2x16 = Normalized(u16).unpack;
pub const UnpackSnorm2x16 = Normalized(i16).unpack;

/// A word of fixed-point fractions, each an `Integer`.
fn Normalized(comptime Integer: type) type {
    const count = 32 / @bitSizeOf(Integer);
    const limit = math.maxInt(Integer);
    const least = if (math.minInt(Integer) < 0) -1 else 0;
    return struct {
        fn pack(fractions: @Vector(count, f32)) u32 {
            var parts: [count]Integer = undefined;
            inline for (&parts, 0..) |*part, index| {
                part.* = @intFromFloat(lanewise.RoundEven(lanewise.Clamp(fractions[index], least, 1) * limit));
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

pub fn PackHalf2x16(floats: @Vector(2, f32)) u32 {
    return @bitCast([2]f16{ @floatCast(floats[0]), @floatCast(floats[1]) });
}

pub fn UnpackHalf2x16(word: u32) @Vector(2, f32) {
    const halves: [2]f16 = @bitCast(word);
    return .{ halves[0], halves[1] };
}

pub fn PackDouble2x32(words: @Vector(2, u32)) f64 {
    return @bitCast(words);
}

pub fn UnpackDouble2x32(double: f64) @Vector(2, u32) {
    return @bitCast(double);
}
