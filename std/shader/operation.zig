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

/// The type that an operand has on its own: a vector for an array or a tuple, and `f32` for a literal.
pub fn Alone(comptime T: type) type {
    return switch (@typeInfo(T)) {
        .vector, .float, .int => T,
        else => Common(T, comptime_int, comptime_int),
    };
}

/// An operation on each lane.
pub inline fn unary(comptime name: @EnumLiteral(), comptime T: type, x: T) T {
    if (intrinsic.exists(name, T)) return intrinsic.emit(name, T, .{x});
    return portable.apply(name, T, x, {}, {});
}

/// The same for two operands. Most have the type already, and a test is quicker to compile than a call of `widen`.
pub inline fn binary(comptime name: @EnumLiteral(), comptime T: type, a: anytype, b: anytype) T {
    const first = if (@TypeOf(a) == T) a else widen(T, a);
    const second = if (@TypeOf(b) == T) b else widen(T, b);
    if (intrinsic.exists(name, T)) return intrinsic.emit(name, T, .{ first, second });
    return portable.apply(name, T, first, second, {});
}

pub inline fn ternary(comptime name: @EnumLiteral(), comptime T: type, a: anytype, b: anytype, c: anytype) T {
    const first = if (@TypeOf(a) == T) a else widen(T, a);
    const second = if (@TypeOf(b) == T) b else widen(T, b);
    const third = if (@TypeOf(c) == T) c else widen(T, c);
    if (intrinsic.exists(name, T)) return intrinsic.emit(name, T, .{ first, second, third });
    return portable.apply(name, T, first, second, third);
}

/// The operands that the operation does not have are `{}`.
pub inline fn apply(comptime name: @EnumLiteral(), comptime Result: type, a: anytype, b: anytype, c: anytype) Result {
    if (intrinsic.exists(name, @TypeOf(a))) return intrinsic.emit(name, Result, .{ a, b, c });
    return portable.apply(name, Result, a, b, c);
}
