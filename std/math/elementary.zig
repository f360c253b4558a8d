//! What the elementary functions share: the choice of implementation, and power series.
//!
//! OpenCL's instructions have Zig's meaning and precision. GLSL's are undefined at the edges of their domains
//! and may be thousands of units wrong, so Vulkan and OpenGL get the portable code.

const builtin = @import("builtin");
const float = @import("float.zig");

/// Applies a function of one float to a scalar or to each lane. `name` is its name in OpenCL.std.
pub inline fn unary(comptime name: []const u8, comptime portable: anytype, x: anytype) @TypeOf(x) {
    const T = @TypeOf(x);
    if (@typeInfo(T) == .vector) {
        var result: T = undefined;
        inline for (0..@typeInfo(T).vector.len) |lane| result[lane] = scalarUnary(name, portable, x[lane]);
        return result;
    }
    return scalarUnary(name, portable, @as(float.Stored(T), x));
}

/// The same for a function of two floats.
pub inline fn binary(comptime name: []const u8, comptime portable: anytype, comptime T: type, x: T, y: T) T {
    if (@typeInfo(T) == .vector) {
        var result: T = undefined;
        inline for (0..@typeInfo(T).vector.len) |lane| result[lane] = scalarBinary(name, portable, x[lane], y[lane]);
        return result;
    }
    return scalarBinary(name, portable, @as(float.Stored(T), x), y);
}

fn scalarUnary(comptime name: []const u8, comptime portable: anytype, x: anytype) @TypeOf(x) {
    const T = @TypeOf(x);
    if (@inComptime() or comptime !hasInstruction(T)) return @floatCast(portable(Working(T), x));
    return asm (instruction(name, "%x")
        : [result] "" (-> T),
        : [T] "t" (T),
          [x] "" (x),
    );
}

fn scalarBinary(comptime name: []const u8, comptime portable: anytype, x: anytype, y: @TypeOf(x)) @TypeOf(x) {
    const T = @TypeOf(x);
    if (@inComptime() or comptime !hasInstruction(T)) return @floatCast(portable(Working(T), x, y));
    return asm (instruction(name, "%x %y")
        : [result] "" (-> T),
        : [T] "t" (T),
          [x] "" (x),
          [y] "" (y),
    );
}

fn hasInstruction(comptime T: type) bool {
    return builtin.target.os.tag == .opencl and (T == f32 or T == f64);
}

fn instruction(comptime name: []const u8, comptime operands: []const u8) []const u8 {
    return "%set = OpExtInstImport \"OpenCL.std\"\n%result = OpExtInst %T %set " ++ name ++ " " ++ operands;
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
