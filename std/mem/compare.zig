//! Compares slices, and trims and cuts them.

const math = @import("../math.zig");
const search = @import("search.zig");

/// Whether `part` is in `whole` from `start` on. It must fit there.
fn occursAt(comptime T: type, whole: []const T, start: usize, part: []const T) bool {
    for (part, start..) |item, position| if (whole[position] != item) return false;
    return true;
}

pub fn eql(comptime T: type, a: []const T, b: []const T) bool {
    return a.len == b.len and occursAt(T, a, 0, b);
}

pub fn startsWith(comptime T: type, haystack: []const T, needle: []const T) bool {
    return haystack.len >= needle.len and occursAt(T, haystack, 0, needle);
}

pub fn endsWith(comptime T: type, haystack: []const T, needle: []const T) bool {
    return haystack.len >= needle.len and occursAt(T, haystack, haystack.len - needle.len, needle);
}

pub fn allEqual(comptime T: type, slice: []const T, scalar: T) bool {
    return for (slice) |item| {
        if (scalar != item) break false;
    } else true;
}

/// The first position at which the slices differ, or at which only one ends.
pub fn findDiff(comptime T: type, a: []const T, b: []const T) ?usize {
    const both_have = @min(a.len, b.len);
    for (a[0..both_have], b[0..both_have], 0..) |left, right, position| if (left != right) return position;
    return if (a.len != b.len) both_have else null;
}

/// As in a dictionary: the first items that differ decide, and otherwise the shorter slice is less.
pub fn order(comptime T: type, lhs: []const T, rhs: []const T) math.Order {
    const both_have = @min(lhs.len, rhs.len);
    for (lhs[0..both_have], rhs[0..both_have]) |left, right| if (left != right) return math.order(left, right);
    return math.order(lhs.len, rhs.len);
}

pub fn orderZ(comptime T: type, lhs: [*:0]const T, rhs: [*:0]const T) math.Order {
    var shared: usize = 0;
    while (true) : (shared += 1) {
        const left, const right = .{ lhs[shared], rhs[shared] };
        if (left != right or left == 0) return math.order(left, right);
    }
}

pub fn lessThan(comptime T: type, lhs: []const T, rhs: []const T) bool {
    return order(T, lhs, rhs) == .lt;
}

/// What follows the prefix, if the slice has it.
pub fn cutPrefix(comptime T: type, slice: []const T, prefix: []const T) ?[]const T {
    if (slice.len < prefix.len or !occursAt(T, slice, 0, prefix)) return null;
    return slice[prefix.len..];
}

/// What precedes the suffix, if the slice has it.
pub fn cutSuffix(comptime T: type, slice: []const T, suffix: []const T) ?[]const T {
    if (slice.len < suffix.len) return null;
    const kept = slice.len - suffix.len;
    return if (occursAt(T, slice, kept, suffix)) slice[0..kept] else null;
}

/// What is before a separator, and what is after it.
fn Sides(comptime T: type) type {
    return struct { []const T, []const T };
}

/// The sides of a separator of `width` items, if a search found one.
inline fn sidesOf(comptime T: type, whole: []const T, found: ?usize, width: usize) ?Sides(T) {
    return if (found) |start| .{ whole[0..start], whole[start + width ..] } else null;
}

pub fn cut(comptime T: type, haystack: []const T, needle: []const T) ?Sides(T) {
    return sidesOf(T, haystack, search.find(T, haystack, needle), needle.len);
}

pub fn cutLast(comptime T: type, haystack: []const T, needle: []const T) ?Sides(T) {
    return sidesOf(T, haystack, search.findLast(T, haystack, needle), needle.len);
}

pub fn cutScalar(comptime T: type, haystack: []const T, needle: T) ?Sides(T) {
    return sidesOf(T, haystack, search.findScalar(T, haystack, needle), 1);
}

pub fn cutScalarLast(comptime T: type, haystack: []const T, needle: T) ?Sides(T) {
    return sidesOf(T, haystack, search.findScalarLast(T, haystack, needle), 1);
}

pub fn trimStart(comptime T: type, slice: []const T, values_to_strip: []const T) []const T {
    const first_kept = search.findNone(T, slice, values_to_strip);
    return slice[first_kept orelse slice.len ..];
}

pub fn trimEnd(comptime T: type, slice: []const T, values_to_strip: []const T) []const T {
    const last_kept = search.findLastNone(T, slice, values_to_strip);
    return slice[0..if (last_kept) |last| last + 1 else 0];
}

pub fn trim(comptime T: type, slice: []const T, values_to_strip: []const T) []const T {
    return trimEnd(T, trimStart(T, slice, values_to_strip), values_to_strip);
}
