//! Turns a call into one instruction, or into its twin in `portable.zig` where there is no such instruction.

const portable = @import("portable.zig");
const os = @import("builtin").os.tag;

pub const has_glsl = os == .vulkan or os == .opengl;

pub fn Lane(comptime T: type) type {
    return if (@typeInfo(T) == .vector) @typeInfo(T).vector.child else T;
}

/// The shape of `T`, with other lanes.
pub fn WithLanes(comptime T: type, comptime Element: type) type {
    return if (@typeInfo(T) == .vector) @Vector(@typeInfo(T).vector.len, Element) else Element;
}

/// The type that three operands share: a vector's if there is one, and `f32` if all are literals.
pub fn Common(comptime A: type, comptime B: type, comptime C: type) type {
    var Found = f32;
    for ([_]type{ C, B, A }) |T| switch (@typeInfo(T)) {
        .vector => return T,
        .comptime_int, .comptime_float => {},
        else => Found = T,
    };
    return Found;
}

pub inline fn widen(comptime T: type, value: anytype) T {
    return switch (@typeInfo(@TypeOf(value))) {
        .int, .float, .comptime_int, .comptime_float => if (T == Lane(T)) value else @splat(value),
        else => value,
    };
}

pub fn Unary(comptime name: []const u8) type {
    return struct {
        pub inline fn call(x: anytype) Common(@TypeOf(x), comptime_int, comptime_int) {
            const T = Common(@TypeOf(x), comptime_int, comptime_int);
            return apply(name, T, @as(T, x), {}, {});
        }
    };
}

pub fn Binary(comptime name: []const u8) type {
    return struct {
        pub inline fn call(a: anytype, b: anytype) Common(@TypeOf(a), @TypeOf(b), comptime_int) {
            const T = Common(@TypeOf(a), @TypeOf(b), comptime_int);
            return apply(name, T, widen(T, a), widen(T, b), {});
        }
    };
}

pub fn Ternary(comptime name: []const u8) type {
    return struct {
        pub inline fn call(a: anytype, b: anytype, c: anytype) Common(@TypeOf(a), @TypeOf(b), @TypeOf(c)) {
            const T = Common(@TypeOf(a), @TypeOf(b), @TypeOf(c));
            return apply(name, T, widen(T, a), widen(T, b), widen(T, c));
        }
    };
}

pub fn Conversion(comptime name: []const u8, comptime From: type, comptime To: type) type {
    return struct {
        pub inline fn call(x: From) To {
            if (!has_glsl or @inComptime()) return @field(portable, name)(x);
            return emit(extended(name) ++ " %a", To, x, {}, {});
        }
    };
}

/// `name` is a core instruction or one of GLSL.std.450. The operands that it does not have are `{}`.
pub inline fn apply(comptime name: []const u8, comptime Result: type, a: anytype, b: anytype, c: anytype) Result {
    const text = comptime template(name, @TypeOf(a), @TypeOf(b), @TypeOf(c));
    if (text == null or !has_glsl or @inComptime()) return portable.apply(name, Result, a, b, c);
    return emit(text.?, Result, a, b, c);
}

pub inline fn emit(comptime text: []const u8, comptime Result: type, a: anytype, b: anytype, c: anytype) Result {
    return asm (text
        : [result] "" (-> Result),
        : [Result] "t" (Result),
          [a] "" (a),
          [b] "" (if (@TypeOf(b) == void) 0 else b),
          [c] "" (if (@TypeOf(c) == void) 0 else c),
    );
}

pub fn extended(comptime name: []const u8) []const u8 {
    return "%glsl = OpExtInstImport \"GLSL.std.450\"\n%result = OpExtInst %Result %glsl " ++ name;
}

/// Null if SPIR-V does not have the instruction for this type.
fn template(comptime name: []const u8, comptime A: type, comptime B: type, comptime C: type) ?[]const u8 {
    const takes_integers = @hasField(enum { Abs, Sign, Min, Max, Clamp }, name);
    const prefix = switch (@typeInfo(Lane(A))) {
        .float => if (takes_integers) "F" else "",
        else => |info| if (info != .int or !takes_integers) {
            @compileError("expected a float or a vector of floats, but this is '" ++ @typeName(A) ++ "'");
        } else if (Lane(A) == i32) "S" else if (Lane(A) == u32 and B != void) "U" else return null,
    };
    if (A != Lane(A) and (@typeInfo(A).vector.len < 2 or @typeInfo(A).vector.len > 4)) return null;
    if (Lane(A) != f32 and prefix.len == 0 and !portable.hasInstruction(name, Lane(A))) return null;
    const operands = if (B == void) " %a" else if (C == void) " %a %b" else " %a %b %c";
    return (if (name[0] == 'O') "%result = " ++ name ++ " %Result" else extended(prefix ++ name)) ++ operands;
}
