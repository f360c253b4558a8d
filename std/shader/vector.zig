//! Makes vectors, and rearranges their lanes.

const Lane = @import("operation.zig").Lane;

/// The type for a vector in an `extern struct` that the host compiles too. Native Zig allows no vector there, so it
/// gets an array of the same size, which coerces to and from `Vector`.
pub fn Shared(comptime Vector: type) type {
    const arch = @import("builtin").cpu.arch;
    if (arch == .spirv32 or arch == .spirv64) return Vector;
    return if (count(Vector) == 3) [3:0]Lane(Vector) else [count(Vector)]Lane(Vector);
}

pub inline fn vec2(x: f32, y: f32) @Vector(2, f32) {
    return .{ x, y };
}

pub inline fn vec3(x: f32, y: f32, z: f32) @Vector(3, f32) {
    return .{ x, y, z };
}

pub inline fn vec4(x: f32, y: f32, z: f32, w: f32) @Vector(4, f32) {
    return .{ x, y, z, w };
}

/// A vector times a number.
pub inline fn scale(v: anytype, factor: Lane(@TypeOf(v))) @TypeOf(v) {
    return v * @as(@TypeOf(v), @splat(factor));
}

/// The lanes of the vector `head`, then `tail`, which is a vector or a number: `join(rgb, 1)`.
pub inline fn join(head: anytype, tail: anytype) @Vector(count(@TypeOf(head)) + count(@TypeOf(tail)), Lane(@TypeOf(head))) {
    const Element = Lane(@TypeOf(head));
    const first: [count(@TypeOf(head))]Element = head;
    const rest: [count(@TypeOf(tail))]Element = if (@TypeOf(tail) == Lane(@TypeOf(tail))) .{tail} else tail;
    return first ++ rest;
}

/// Picks lanes by the letters `xyzw`, `rgba` or `stpq`: `swizzle(v, .zyx)`.
pub inline fn swizzle(v: anytype, comptime letters: @EnumLiteral()) @Vector(@tagName(letters).len, Lane(@TypeOf(v))) {
    return @shuffle(Lane(@TypeOf(v)), v, undefined, mask(@tagName(letters), count(@TypeOf(v))));
}

fn count(comptime T: type) comptime_int {
    return if (T == Lane(T)) 1 else @typeInfo(T).vector.len;
}

fn mask(comptime letters: []const u8, comptime available: comptime_int) [letters.len]i32 {
    var lanes: [letters.len]i32 = undefined;
    for (&lanes, letters) |*lane, letter| {
        lane.* = switch (letter) {
            'x', 'r', 's' => 0,
            'y', 'g', 't' => 1,
            'z', 'b', 'p' => 2,
            'w', 'a', 'q' => 3,
            else => available,
        };
        if (lane.* >= available) @compileError("this vector has no lane '" ++ [_]u8{letter} ++ "'");
    }
    return lanes;
}
