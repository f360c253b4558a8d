//! Turns a call into an intrinsic, or into its twin in `portable.zig` where the target has no such instruction.

const intrinsic = @import("../intrinsic.zig");
const portable = @import("portable.zig");

pub fn Lane(comptime T: type) type {
    return if (@typeInfo(T) == .vector) @typeInfo(T).vector.child else T;
}

/// The shape of `T`, with other lanes.
pub fn WithLanes(comptime T: type, comptime Element: type) type {
    return if (@typeInfo(T) == .vector) @Vector(@typeInfo(T).vector.len, Element) else Element;
}

/// The vector that an array or a literal of numbers stands for. Any other type stays as it is.
pub fn AsVector(comptime T: type) type {
    return switch (@typeInfo(T)) {
        .array, .@"struct" => Common(T, comptime_int, comptime_int),
        else => T,
    };
}

/// The type that three operands share: a vector's if there is one, and `f32` if all are literals.
pub fn Common(comptime A: type, comptime B: type, comptime C: type) type {
    var Found = f32;
    var lanes = 0;
    for ([_]type{ C, B, A }) |T| switch (@typeInfo(T)) {
        .vector => return T,
        .array => |array| return @Vector(array.len, array.child),
        .comptime_int, .comptime_float => {},
        .@"struct" => |info| {
            if (!info.is_tuple or info.field_types.len < 2) return T;
            lanes = info.field_types.len;
            for (info.field_types) |Item| Found = if (Item == comptime_int or Item == comptime_float) Found else Item;
        },
        else => Found = T,
    };
    return if (lanes == 0) Found else @Vector(lanes, Found);
}

pub inline fn widen(comptime T: type, value: anytype) T {
    if (@TypeOf(value) == T) return value;
    return switch (@typeInfo(@TypeOf(value))) {
        .int, .float, .comptime_int, .comptime_float => if (T == Lane(T)) value else @splat(value),
        else => value,
    };
}

/// Says that `T` is a float or a vector of floats.
pub fn Floats(comptime T: type) type {
    if (@typeInfo(Lane(T)) != .float) @compileError("expected a float or a vector of floats, but this is '" ++ @typeName(T) ++ "'");
    return T;
}

pub fn Unary(comptime name: @EnumLiteral()) type {
    return struct {
        pub inline fn call(x: anytype) Common(@TypeOf(x), comptime_int, comptime_int) {
            const T = Common(@TypeOf(x), comptime_int, comptime_int);
            if (intrinsic.exists(name, T)) return intrinsic.emit(name, T, .{@as(T, x)});
            return portable.apply(name, T, @as(T, x), {}, {});
        }
    };
}

pub fn Binary(comptime name: @EnumLiteral()) type {
    return struct {
        pub inline fn call(a: anytype, b: anytype) Common(@TypeOf(a), @TypeOf(b), comptime_int) {
            const T = Common(@TypeOf(a), @TypeOf(b), comptime_int);
            if (intrinsic.exists(name, T)) return intrinsic.emit(name, T, .{ widen(T, a), widen(T, b) });
            return portable.apply(name, T, widen(T, a), widen(T, b), {});
        }
    };
}

pub fn Ternary(comptime name: @EnumLiteral()) type {
    return struct {
        pub inline fn call(a: anytype, b: anytype, c: anytype) Common(@TypeOf(a), @TypeOf(b), @TypeOf(c)) {
            const T = Common(@TypeOf(a), @TypeOf(b), @TypeOf(c));
            if (intrinsic.exists(name, T)) return intrinsic.emit(name, T, .{ widen(T, a), widen(T, b), widen(T, c) });
            return portable.apply(name, T, widen(T, a), widen(T, b), widen(T, c));
        }
    };
}

pub fn Conversion(comptime name: @EnumLiteral(), comptime From: type, comptime To: type) type {
    return struct {
        pub inline fn call(x: From) To {
            return if (intrinsic.exists(name, From)) intrinsic.emit(name, To, .{x}) else @field(portable, @tagName(name))(x);
        }
    };
}

/// The operands that the operation does not have are `{}`.
pub inline fn apply(comptime name: @EnumLiteral(), comptime Result: type, a: anytype, b: anytype, c: anytype) Result {
    if (intrinsic.exists(name, @TypeOf(a))) return intrinsic.emit(name, Result, .{ a, b, c });
    return portable.apply(name, Result, a, b, c);
}
