//! Moves and replaces the items of slices.

const search = @import("search.zig");

pub fn swap(comptime T: type, noalias a: *T, noalias b: *T) void {
    const first = a.*;
    a.* = b.*;
    b.* = first;
}

pub fn reverse(comptime T: type, items: []T) void {
    for (0..items.len / 2) |index| swap(T, &items[index], &items[items.len - 1 - index]);
}

/// Moves the first `amount` items to the end.
pub fn rotate(comptime T: type, items: []T, amount: usize) void {
    reverse(T, items[0..amount]);
    reverse(T, items[amount..]);
    reverse(T, items);
}

/// If the slices overlap, `dest` must start first.
pub fn copyForwards(comptime T: type, dest: []T, source: []const T) void {
    for (0..source.len) |index| dest[index] = source[index];
}

/// If the slices overlap, `source` must start first.
pub fn copyBackwards(comptime T: type, dest: []T, source: []const T) void {
    for (1..source.len + 1) |step| dest[source.len - step] = source[source.len - step];
}

pub fn replaceScalar(comptime T: type, slice: []T, match: T, replacement: T) void {
    for (slice) |*item| {
        if (item.* == match) item.* = replacement;
    }
}

/// Copies `input` to `output` with each `needle` replaced, and returns how many there were.
pub fn replace(comptime T: type, input: []const T, needle: []const T, replacement: []const T, output: []T) usize {
    if (needle.len == 0) unreachable;
    var total: usize = 0;
    var read: usize = 0;
    var written: usize = 0;
    while (search.findPos(T, input, read, needle)) |found| : (total += 1) {
        copyForwards(T, output[written..], input[read..found]);
        copyForwards(T, output[written + found - read ..], replacement);
        written += found - read + replacement.len;
        read = found + needle.len;
    }
    copyForwards(T, output[written..], input[read..]);
    return total;
}

/// The length that `replace` needs for its output.
pub fn replacementSize(comptime T: type, input: []const T, needle: []const T, replacement: []const T) usize {
    const total = search.count(T, input, needle);
    return input.len - total * needle.len + total * replacement.len;
}

/// Shortens each run of `elem` to one, in place.
pub fn collapseRepeats(comptime T: type, slice: []T, elem: T) []T {
    return slice[0..collapseRepeatsLen(T, slice, elem)];
}

pub fn collapseRepeatsLen(comptime T: type, slice: []T, elem: T) usize {
    var kept: usize = 0;
    for (slice) |item| {
        if (item == elem and kept != 0 and slice[kept - 1] == elem) continue;
        slice[kept] = item;
        kept += 1;
    }
    return kept;
}
