//! Makes vectors, and converts their lanes.

const operation = @import("operation.zig");
const Lane = operation.Lane;
const WithLanes = operation.WithLanes;

/// The type for a vector in an `extern struct` that the host compiles too. Native Zig allows no vector there, so it
/// gets an array of the same size, which coerces to and from `Vector`. GLSL has none.
pub fn Shared(comptime Vector: type) type {
    if (@import("../intrinsic.zig").isZspv()) return Vector;
    const arch = @import("builtin").cpu.arch;
    if (arch == .spirv32 or arch == .spirv64) return Vector;
    return if (count(Vector) == 3) [3:0]Lane(Vector) else [count(Vector)]Lane(Vector);
}

/// A vector of two floats. GLSL: `vec2(x, y)`.
pub inline fn vec2(x: f32, y: f32) @Vector(2, f32) {
    return .{ x, y };
}

/// A vector of three floats. GLSL: `vec3(x, y, z)`.
pub inline fn vec3(x: f32, y: f32, z: f32) @Vector(3, f32) {
    return .{ x, y, z };
}

/// A vector of four floats. GLSL: `vec4(x, y, z, w)`.
pub inline fn vec4(x: f32, y: f32, z: f32, w: f32) @Vector(4, f32) {
    return .{ x, y, z, w };
}

/// The lanes of `head`, then those of `tail`: `join(rgb, 1)`. Each is a number, a vector, or a tuple of those. If any
/// part has floats, integers become floats too. GLSL: `vec4(rgb, 1.0)`.
pub inline fn join(head: anytype, tail: anytype) Joined(@TypeOf(head), @TypeOf(tail)) {
    const Element = Lane(Joined(@TypeOf(head), @TypeOf(tail)));
    return lanes(Element, head) ++ lanes(Element, tail);
}

/// A vector of `f32` from a tuple of numbers and vectors: `vec(.{ uv, index, 1 })`. GLSL: `vec4(uv, index, 1)`.
pub inline fn vec(parts: anytype) @Vector(count(@TypeOf(parts)), f32) {
    return lanes(f32, parts);
}

/// Converts a number, a bool or a vector of either to `f32`. GLSL: `float(x)` and `vec2(x)`.
pub inline fn float(x: anytype) WithLanes(@TypeOf(x), f32) {
    return switch (@typeInfo(Lane(@TypeOf(x)))) {
        .bool => @floatFromInt(@intFromBool(x)),
        .int, .comptime_int => @floatFromInt(x),
        else => @floatCast(x),
    };
}

/// Converts a number, a bool or a vector of either to `i32`, rounding towards zero. The value must fit. GLSL: `int(x)`
/// and `ivec2(x)`.
pub inline fn int(x: anytype) WithLanes(@TypeOf(x), i32) {
    return integer(WithLanes(@TypeOf(x), i32), x);
}

/// Converts a number, a bool or a vector of either to `u32`, rounding towards zero. The value must fit. GLSL: `uint(x)`
/// and `uvec2(x)`.
pub inline fn uint(x: anytype) WithLanes(@TypeOf(x), u32) {
    return integer(WithLanes(@TypeOf(x), u32), x);
}

inline fn integer(comptime Result: type, x: anytype) Result {
    return switch (@typeInfo(Lane(@TypeOf(x)))) {
        .bool => @intFromBool(x),
        .int, .comptime_int => @intCast(x),
        else => @intFromFloat(x),
    };
}

inline fn lanes(comptime Element: type, part: anytype) [count(@TypeOf(part))]Element {
    const Part = @TypeOf(part);
    switch (@typeInfo(Part)) {
        .@"struct" => {
            var all: [count(Part)]Element = undefined;
            comptime var next = 0;
            inline for (part) |item| {
                all[next..][0..count(@TypeOf(item))].* = lanes(Element, item);
                next += count(@TypeOf(item));
            }
            return all;
        },
        .array => return lanes(Element, @as(operation.AsVector(Part), part)),
        else => {
            const is_converted = @typeInfo(Element) == .float and @typeInfo(Lane(Part)) == .int;
            const converted: WithLanes(Part, Element) = if (is_converted) @floatFromInt(part) else part;
            return if (Part == Lane(Part)) .{converted} else converted;
        },
    }
}

fn Joined(comptime Head: type, comptime Tail: type) type {
    return @Vector(count(Head) + count(Tail), sizedLane(struct { Head, Tail }) orelse f32);
}

/// The first type of floats in a part, or else the first that is no literal's.
fn sizedLane(comptime Part: type) ?type {
    switch (@typeInfo(Part)) {
        .@"struct" => |info| {
            var found: ?type = null;
            for (info.field_types) |Item| {
                const Own = sizedLane(Item) orelse continue;
                if (@typeInfo(Own) == .float) return Own;
                found = found orelse Own;
            }
            return found;
        },
        .comptime_int, .comptime_float => return null,
        else => return Lane(operation.AsVector(Part)),
    }
}

pub fn count(comptime Part: type) comptime_int {
    switch (@typeInfo(Part)) {
        inline .vector, .array => |sequence| return sequence.len,
        .@"struct" => |info| {
            if (!info.is_tuple) @compileError("expected a number, a vector or a tuple, but this is '" ++ @typeName(Part) ++ "'");
            var total = 0;
            for (info.field_types) |Item| total += count(Item);
            return total;
        },
        else => return 1,
    }
}
