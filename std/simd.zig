//! Rearranges, searches and scans the lanes of vectors.

const ReduceOp = @import("std").lang.ReduceOp;
const math = @import("math.zig");

fn lanes(comptime V: type) comptime_int {
    return if (@typeInfo(V) == .vector) @typeInfo(V).vector.len else @typeInfo(V).array.len;
}

fn Lane(comptime V: type) type {
    return if (@typeInfo(V) == .vector) @typeInfo(V).vector.child else @typeInfo(V).array.child;
}

/// Null, because a GPU's parallelism is across invocations.
pub fn suggestVectorLength(comptime T: type) ?comptime_int {
    _ = T;
    return null;
}

pub fn VectorIndex(comptime VectorType: type) type {
    return math.IntFittingRange(0, lanes(VectorType) - 1);
}

pub fn VectorCount(comptime VectorType: type) type {
    return math.IntFittingRange(0, lanes(VectorType));
}

/// 0, 1, 2 and so on.
pub inline fn iota(comptime T: type, comptime len: usize) @Vector(len, T) {
    comptime {
        var values: [len]T = undefined;
        for (&values, 0..) |*value, index| value.* = index;
        return values;
    }
}

/// The lanes of `vec` over and over.
pub fn repeat(comptime len: usize, vec: anytype) @Vector(len, Lane(@TypeOf(vec))) {
    var result: [len]Lane(@TypeOf(vec)) = undefined;
    inline for (0..len) |lane| result[lane] = vec[lane % lanes(@TypeOf(vec))];
    return result;
}

pub fn join(a: anytype, b: anytype) @Vector(lanes(@TypeOf(a)) + lanes(@TypeOf(b)), Lane(@TypeOf(a))) {
    return @as([lanes(@TypeOf(a))]Lane(@TypeOf(a)), a) ++ @as([lanes(@TypeOf(b))]Lane(@TypeOf(a)), b);
}

/// The first lane of each vector, then the second of each, and so on.
pub fn interlace(vecs: anytype) @Vector(lanes(@TypeOf(vecs[0])) * vecs.len, Lane(@TypeOf(vecs[0]))) {
    var result: [lanes(@TypeOf(vecs[0])) * vecs.len]Lane(@TypeOf(vecs[0])) = undefined;
    inline for (0..result.len) |lane| result[lane] = vecs[lane % vecs.len][lane / vecs.len];
    return result;
}

pub fn deinterlace(comptime vec_count: usize, interlaced: anytype) [vec_count]@Vector(lanes(@TypeOf(interlaced)) / vec_count, Lane(@TypeOf(interlaced))) {
    const length = lanes(@TypeOf(interlaced)) / vec_count;
    var result: [vec_count]@Vector(length, Lane(@TypeOf(interlaced))) = undefined;
    inline for (0..length * vec_count) |lane| result[lane % vec_count][lane / vec_count] = interlaced[lane];
    return result;
}

pub fn extract(vec: anytype, comptime first: VectorIndex(@TypeOf(vec)), comptime count: VectorCount(@TypeOf(vec))) @Vector(count, Lane(@TypeOf(vec))) {
    var result: [count]Lane(@TypeOf(vec)) = undefined;
    inline for (0..count) |lane| result[lane] = vec[lane + first];
    return result;
}

/// The lanes of `a` from `shift` on, then the first lanes of `b`.
pub fn mergeShift(a: anytype, b: anytype, comptime shift: VectorCount(@TypeOf(a, b))) @TypeOf(a, b) {
    return extract(join(a, b), shift, lanes(@TypeOf(a, b)));
}

pub fn shiftElementsLeft(vec: anytype, comptime amount: VectorCount(@TypeOf(vec)), shift_in: Lane(@TypeOf(vec))) @TypeOf(vec) {
    return mergeShift(vec, @as(@TypeOf(vec), @splat(shift_in)), amount);
}

pub fn shiftElementsRight(vec: anytype, comptime amount: VectorCount(@TypeOf(vec)), shift_in: Lane(@TypeOf(vec))) @TypeOf(vec) {
    return mergeShift(@as(@TypeOf(vec), @splat(shift_in)), vec, lanes(@TypeOf(vec)) - amount);
}

pub fn rotateElementsLeft(vec: anytype, comptime amount: VectorCount(@TypeOf(vec))) @TypeOf(vec) {
    return mergeShift(vec, vec, amount);
}

pub fn rotateElementsRight(vec: anytype, comptime amount: VectorCount(@TypeOf(vec))) @TypeOf(vec) {
    return mergeShift(vec, vec, lanes(@TypeOf(vec)) - amount);
}

pub fn reverseOrder(vec: anytype) @TypeOf(vec) {
    var result = vec;
    inline for (0..lanes(@TypeOf(vec))) |lane| result[lane] = vec[lanes(@TypeOf(vec)) - 1 - lane];
    return result;
}

pub fn firstTrue(vec: anytype) ?VectorIndex(@TypeOf(vec)) {
    inline for (0..lanes(@TypeOf(vec))) |lane| if (vec[lane]) return lane;
    return null;
}

pub fn lastTrue(vec: anytype) ?VectorIndex(@TypeOf(vec)) {
    return lanes(@TypeOf(vec)) - 1 - (firstTrue(reverseOrder(vec)) orelse return null);
}

pub fn countTrues(vec: anytype) VectorCount(@TypeOf(vec)) {
    var total: VectorCount(@TypeOf(vec)) = 0;
    inline for (0..lanes(@TypeOf(vec))) |lane| total += @intFromBool(vec[lane]);
    return total;
}

pub fn firstIndexOfValue(vec: anytype, value: Lane(@TypeOf(vec))) ?VectorIndex(@TypeOf(vec)) {
    return firstTrue(vec == @as(@TypeOf(vec), @splat(value)));
}

pub fn lastIndexOfValue(vec: anytype, value: Lane(@TypeOf(vec))) ?VectorIndex(@TypeOf(vec)) {
    return lastTrue(vec == @as(@TypeOf(vec), @splat(value)));
}

pub fn countElementsWithValue(vec: anytype, value: Lane(@TypeOf(vec))) VectorCount(@TypeOf(vec)) {
    return countTrues(vec == @as(@TypeOf(vec), @splat(value)));
}

/// Each lane combined with the lanes `hop`, `2 * hop` and so on before it; after it, if `hop` is negative.
pub fn prefixScan(comptime op: ReduceOp, comptime hop: isize, vec: anytype) @TypeOf(vec) {
    if (hop == 0) @compileError("a scan needs a hop other than zero");
    if (hop < 0) return reverseOrder(prefixScan(op, -hop, reverseOrder(vec)));
    var result = vec;
    inline for (@min(hop, lanes(@TypeOf(vec)))..lanes(@TypeOf(vec))) |lane| {
        result[lane] = @reduce(op, @Vector(2, Lane(@TypeOf(vec))){ result[lane - hop], vec[lane] });
    }
    return result;
}
