//! Finds items and runs of items in slices.

const compare = @import("compare.zig");

pub fn findScalar(comptime T: type, slice: []const T, value: T) ?usize {
    return findScalarPos(T, slice, 0, value);
}

pub fn findScalarPos(comptime T: type, slice: []const T, start_index: usize, value: T) ?usize {
    var index = start_index;
    while (index < slice.len) : (index += 1) if (slice[index] == value) return index;
    return null;
}

pub fn findScalarLast(comptime T: type, slice: []const T, value: T) ?usize {
    var index = slice.len;
    while (index != 0) {
        index -= 1;
        if (slice[index] == value) return index;
    }
    return null;
}

pub fn findAny(comptime T: type, slice: []const T, values: []const T) ?usize {
    return findAnyPos(T, slice, 0, values);
}

pub fn findAnyPos(comptime T: type, slice: []const T, start_index: usize, values: []const T) ?usize {
    var index = start_index;
    while (index < slice.len) : (index += 1) if (findScalar(T, values, slice[index]) != null) return index;
    return null;
}

pub fn findLastAny(comptime T: type, slice: []const T, values: []const T) ?usize {
    var index = slice.len;
    while (index != 0) {
        index -= 1;
        if (findScalar(T, values, slice[index]) != null) return index;
    }
    return null;
}

pub fn findNone(comptime T: type, slice: []const T, values: []const T) ?usize {
    return findNonePos(T, slice, 0, values);
}

pub fn findNonePos(comptime T: type, slice: []const T, start_index: usize, values: []const T) ?usize {
    var index = start_index;
    while (index < slice.len) : (index += 1) if (findScalar(T, values, slice[index]) == null) return index;
    return null;
}

pub fn findLastNone(comptime T: type, slice: []const T, values: []const T) ?usize {
    var index = slice.len;
    while (index != 0) {
        index -= 1;
        if (findScalar(T, values, slice[index]) == null) return index;
    }
    return null;
}

pub fn find(comptime T: type, slice: []const T, needle: []const T) ?usize {
    return findPos(T, slice, 0, needle);
}

pub fn findPos(comptime T: type, slice: []const T, start_index: usize, needle: []const T) ?usize {
    var index = start_index;
    while (index + needle.len <= slice.len) : (index += 1) if (compare.startsWith(T, slice[index..], needle)) return index;
    return null;
}

pub fn findLast(comptime T: type, slice: []const T, needle: []const T) ?usize {
    var index = slice.len + 1;
    while (index != 0) {
        index -= 1;
        if (compare.startsWith(T, slice[index..], needle)) return index;
    }
    return null;
}

/// Occurrences do not overlap.
pub fn count(comptime T: type, haystack: []const T, needle: []const T) usize {
    if (needle.len == 0) unreachable;
    var total: usize = 0;
    var start: usize = 0;
    while (findPos(T, haystack, start, needle)) |index| : (start = index + needle.len) total += 1;
    return total;
}

pub fn countScalar(comptime T: type, list: []const T, element: T) usize {
    var total: usize = 0;
    for (list) |item| total += @intFromBool(item == element);
    return total;
}

pub fn containsAtLeast(comptime T: type, haystack: []const T, expected_count: usize, needle: []const T) bool {
    return count(T, haystack, needle) >= expected_count;
}

pub fn containsAtLeastScalar(comptime T: type, list: []const T, element: T, minimum: usize) bool {
    return countScalar(T, list, element) >= minimum;
}

pub fn findMin(comptime T: type, slice: []const T) usize {
    var best: usize = 0;
    for (1..slice.len) |index| {
        if (slice[index] < slice[best]) best = index;
    }
    return best;
}

pub fn min(comptime T: type, slice: []const T) T {
    var best = slice[0];
    for (slice[1..]) |item| best = @min(best, item);
    return best;
}

pub fn findMax(comptime T: type, slice: []const T) usize {
    var best: usize = 0;
    for (1..slice.len) |index| {
        if (slice[index] > slice[best]) best = index;
    }
    return best;
}

pub fn max(comptime T: type, slice: []const T) T {
    var best = slice[0];
    for (slice[1..]) |item| best = @max(best, item);
    return best;
}

pub fn findMinMax(comptime T: type, slice: []const T) struct { usize, usize } {
    return .{ findMin(T, slice), findMax(T, slice) };
}

pub fn minMax(comptime T: type, slice: []const T) struct { T, T } {
    return .{ min(T, slice), max(T, slice) };
}
