//! Shifts by any amount, rotations, and powers of two.

const integer = @import("integer.zig");
const Log2Int = integer.Log2Int;

fn Scalar(comptime T: type) type {
    return if (@typeInfo(T) == .vector) @typeInfo(T).vector.child else T;
}

/// A shift amount for `T`, from one that is in range.
inline fn amount(comptime T: type, count: anytype) if (T == Scalar(T)) Log2Int(T) else @Vector(@typeInfo(T).vector.len, Log2Int(Scalar(T))) {
    return if (T == Scalar(T)) @intCast(count) else @splat(@intCast(count));
}

/// Bits that are shifted out are lost, and a negative amount shifts right.
pub fn shl(comptime T: type, a: T, shift_amt: anytype) T {
    return if (shift_amt < 0) right(T, a, @abs(shift_amt)) else left(T, a, shift_amt);
}

/// A negative amount shifts left.
pub fn shr(comptime T: type, a: T, shift_amt: anytype) T {
    return if (shift_amt < 0) left(T, a, @abs(shift_amt)) else right(T, a, shift_amt);
}

fn left(comptime T: type, a: T, count: anytype) T {
    if (T == comptime_int) return a << count;
    return if (count >= @bitSizeOf(Scalar(T))) a ^ a else a << amount(T, count);
}

fn right(comptime T: type, a: T, count: anytype) T {
    if (T == comptime_int) return a >> count;
    const info = @typeInfo(Scalar(T)).int;
    if (count < info.bits) return a >> amount(T, count);
    return if (info.signedness == .signed) a >> amount(T, info.bits - 1) else a ^ a;
}

pub fn rotl(comptime T: type, x: T, r: anytype) T {
    if (@bitSizeOf(Scalar(T)) == 0) return x;
    const count = turn(T, r);
    return x << amount(T, count) | x >> amount(T, turn(T, @bitSizeOf(Scalar(T)) - count));
}

pub fn rotr(comptime T: type, x: T, r: anytype) T {
    if (@bitSizeOf(Scalar(T)) == 0) return x;
    return rotl(T, x, @bitSizeOf(Scalar(T)) - turn(T, r));
}

/// A rotation, reduced to less than the width.
inline fn turn(comptime T: type, r: anytype) u32 {
    if (@typeInfo(Scalar(T)).int.signedness == .signed) @compileError("only an unsigned integer can be rotated");
    if (@TypeOf(r) == comptime_int) return @mod(r, @bitSizeOf(Scalar(T)));
    const info = @typeInfo(@TypeOf(r)).int;
    return @intCast(@mod(@as(@Int(info.signedness, @max(info.bits, 32)), r), @bitSizeOf(Scalar(T))));
}

pub fn isPowerOfTwo(int: anytype) bool {
    if (int <= 0) unreachable;
    return int & (int - 1) == 0;
}

/// Rounded down.
pub fn log2_int(comptime T: type, x: T) Log2Int(T) {
    if (x <= 0) unreachable;
    if (T == comptime_int) return @bitSizeOf(integer.IntFittingRange(0, x)) - 1;
    return @intCast(@bitSizeOf(T) - 1 - @clz(x));
}

pub fn log2_int_ceil(comptime T: type, x: T) integer.Log2IntCeil(T) {
    return if (x == 1) 0 else @as(integer.Log2IntCeil(T), log2_int(T, x - 1)) + 1;
}

/// 0 if `value` is not positive.
pub fn floorPowerOfTwo(comptime T: type, value: T) T {
    return if (value <= 0) 0 else @as(T, 1) << log2_int(T, value);
}

pub fn ceilPowerOfTwoPromote(comptime T: type, value: T) @Int(@typeInfo(T).int.signedness, @typeInfo(T).int.bits + 1) {
    return @as(@Int(@typeInfo(T).int.signedness, @typeInfo(T).int.bits + 1), 1) << log2_int_ceil(T, value);
}

pub fn ceilPowerOfTwo(comptime T: type, value: T) error{Overflow}!T {
    return if (value > 1 << (@bitSizeOf(T) - 1)) error.Overflow else ceilPowerOfTwoAssert(T, value);
}

pub fn ceilPowerOfTwoAssert(comptime T: type, value: T) T {
    return @as(T, 1) << @intCast(log2_int_ceil(T, value));
}
