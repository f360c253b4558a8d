//! Reads and writes some of a vector's lanes.

const operation = @import("operation.zig");
const count = @import("vector.zig").count;

fn Lane(comptime T: type) type {
    return operation.Lane(operation.AsVector(T));
}

/// Picks lanes by the letters `xyzw`, `rgba` or `stpq`: `swizzle(v, .zyx)`. GLSL: `v.zyx`.
pub inline fn swizzle(v: anytype, comptime letters: @EnumLiteral()) @Vector(@tagName(letters).len, Lane(@TypeOf(v))) {
    const vector: operation.AsVector(@TypeOf(v)) = v;
    return @shuffle(Lane(@TypeOf(v)), vector, undefined, mask(@tagName(letters), count(@TypeOf(v))));
}

/// Lanes 0 and 1. GLSL: `v.xy`.
pub inline fn xy(v: anytype) @Vector(2, Lane(@TypeOf(v))) {
    return swizzle(v, .xy);
}

/// Lanes 0 and 2. GLSL: `v.xz`.
pub inline fn xz(v: anytype) @Vector(2, Lane(@TypeOf(v))) {
    return swizzle(v, .xz);
}

/// Lanes 1 and 0. GLSL: `v.yx`.
pub inline fn yx(v: anytype) @Vector(2, Lane(@TypeOf(v))) {
    return swizzle(v, .yx);
}

/// Lanes 1 and 2. GLSL: `v.yz`.
pub inline fn yz(v: anytype) @Vector(2, Lane(@TypeOf(v))) {
    return swizzle(v, .yz);
}

/// Lanes 2 and 3. GLSL: `v.zw`.
pub inline fn zw(v: anytype) @Vector(2, Lane(@TypeOf(v))) {
    return swizzle(v, .zw);
}

/// Lanes 0, 1 and 2. GLSL: `v.xyz`.
pub inline fn xyz(v: anytype) @Vector(3, Lane(@TypeOf(v))) {
    return swizzle(v, .xyz);
}

/// Lanes 0, 1 and 3. GLSL: `v.xyw`.
pub inline fn xyw(v: anytype) @Vector(3, Lane(@TypeOf(v))) {
    return swizzle(v, .xyw);
}

/// Lanes 1, 2 and 3. GLSL: `v.yzw`.
pub inline fn yzw(v: anytype) @Vector(3, Lane(@TypeOf(v))) {
    return swizzle(v, .yzw);
}

/// Lanes 1, 2 and 0. GLSL: `v.yzx`.
pub inline fn yzx(v: anytype) @Vector(3, Lane(@TypeOf(v))) {
    return swizzle(v, .yzx);
}

/// Lanes 2, 0 and 1. GLSL: `v.zxy`.
pub inline fn zxy(v: anytype) @Vector(3, Lane(@TypeOf(v))) {
    return swizzle(v, .zxy);
}

/// Lanes 2, 1 and 0. GLSL: `v.zyx`.
pub inline fn zyx(v: anytype) @Vector(3, Lane(@TypeOf(v))) {
    return swizzle(v, .zyx);
}

/// Lanes 0 and 1. GLSL: `v.rg`.
pub inline fn rg(v: anytype) @Vector(2, Lane(@TypeOf(v))) {
    return swizzle(v, .rg);
}

/// Lanes 0, 1 and 2. GLSL: `v.rgb`.
pub inline fn rgb(v: anytype) @Vector(3, Lane(@TypeOf(v))) {
    return swizzle(v, .rgb);
}

/// Lanes 2, 1 and 0. GLSL: `v.bgr`.
pub inline fn bgr(v: anytype) @Vector(3, Lane(@TypeOf(v))) {
    return swizzle(v, .bgr);
}

/// Stores in some lanes of the vector that `target` points to: `set(&v, .xz, w)`. A number goes to each of them.
/// GLSL: `v.xz = w`.
pub inline fn set(target: anytype, comptime letters: @EnumLiteral(), value: anytype) void {
    const Vector = Target(@TypeOf(target));
    const chosen = comptime mask(@tagName(letters), count(Vector));
    const values = operation.widen(@Vector(chosen.len, Lane(Vector)), value);
    inline for (chosen, 0..) |index, position| {
        inline for (chosen[0..position]) |earlier| if (earlier == index) @compileError("this stores to one lane twice");
        target[index] = values[position];
    }
}

/// The lane at an index that may be known only at run time. GLSL: `v[index]`.
pub inline fn lane(v: anytype, index: usize) Lane(@TypeOf(v)) {
    if (index >= count(@TypeOf(v))) unreachable;
    var found: Lane(@TypeOf(v)) = v[0];
    inline for (1..count(@TypeOf(v))) |other| found = if (index == other) v[other] else found;
    return found;
}

/// Stores in one lane of the vector that `target` points to. The index may be known only at run time.
/// GLSL: `v[index] = value`.
pub inline fn setLane(target: anytype, index: usize, value: Lane(Target(@TypeOf(target)))) void {
    if (index >= count(Target(@TypeOf(target)))) unreachable;
    inline for (0..count(Target(@TypeOf(target)))) |other| {
        if (index == other) target[other] = value;
    }
}

fn Target(comptime Pointer: type) type {
    if (@typeInfo(Pointer) != .pointer) @compileError("expected a pointer to a vector, but this is '" ++ @typeName(Pointer) ++ "'");
    return @typeInfo(Pointer).pointer.child;
}

fn mask(comptime letters: []const u8, comptime available: comptime_int) [letters.len]i32 {
    var lanes: [letters.len]i32 = undefined;
    for (&lanes, letters) |*index, letter| {
        index.* = switch (letter) {
            'x', 'r', 's' => 0,
            'y', 'g', 't' => 1,
            'z', 'b', 'p' => 2,
            'w', 'a', 'q' => 3,
            else => available,
        };
        if (index.* >= available) @compileError("this vector has no lane '" ++ [_]u8{letter} ++ "'");
    }
    return lanes;
}
