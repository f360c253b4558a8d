//! What the elementary functions share: the choice of implementation, and power series.
//!
//! OpenCL's instructions have Zig's meaning and precision. GLSL's are undefined at the edges of their domains
//! and may be thousands of units wrong, so Vulkan and OpenGL get the portable code.

const float = @import("float.zig");
const intrinsic = @import("../intrinsic.zig");

const is_opencl = @import("builtin").target.os.tag == .opencl;

/// Applies a function of one float to a scalar or to each lane. `name` is that of its intrinsic.
pub inline fn unary(comptime name: @EnumLiteral(), comptime portable: anytype, x: anytype) @TypeOf(x) {
    const T = @TypeOf(x);
    if (@typeInfo(T) == .vector) {
        var result: T = undefined;
        inline for (0..@typeInfo(T).vector.len) |lane| result[lane] = scalarUnary(name, portable, x[lane]);
        return result;
    }
    return scalarUnary(name, portable, @as(float.Stored(T), x));
}

/// The same for a function of two floats.
pub inline fn binary(comptime name: @EnumLiteral(), comptime portable: anytype, comptime T: type, x: T, y: T) T {
    if (@typeInfo(T) == .vector) {
        var result: T = undefined;
        inline for (0..@typeInfo(T).vector.len) |lane| result[lane] = scalarBinary(name, portable, x[lane], y[lane]);
        return result;
    }
    return scalarBinary(name, portable, @as(float.Stored(T), x), y);
}

fn scalarUnary(comptime name: @EnumLiteral(), comptime portable: anytype, x: anytype) @TypeOf(x) {
    const T = @TypeOf(x);
    if (is_opencl and intrinsic.exists(name, T)) return intrinsic.emit(name, T, .{x});
    return @floatCast(portable(Working(T), x));
}

fn scalarBinary(comptime name: @EnumLiteral(), comptime portable: anytype, x: anytype, y: @TypeOf(x)) @TypeOf(x) {
    const T = @TypeOf(x);
    if (is_opencl and intrinsic.exists(name, T)) return intrinsic.emit(name, T, .{ x, y });
    return @floatCast(portable(Working(T), x, y));
}

fn Working(comptime T: type) type {
    return if (T == f16) f32 else T;
}

/// 1 + z/3 + z²/5 + ..., the series of atan and atanh, for |z| up to 0.172.
pub fn oddSeries(comptime T: type, z: T) T {
    const terms = float.floatFractionalBits(T) * 2 / 5;
    var sum: T = 1.0 / (2.0 * @as(comptime_float, terms) + 1.0);
    inline for (1..terms + 1) |step| sum = sum * z + 1.0 / (2.0 * @as(comptime_float, terms - step) + 1.0);
    return sum;
}
