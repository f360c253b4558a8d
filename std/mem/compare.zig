//! Compares slices, and trims and cuts them.

const math = @import("../math.zig");
const search = @import("search.zig");

pub fn eql(comptime T: type, a: []const T, b: []const T) bool {
    if (a.len != b.len) return false;
    for (a, b) |left, right| if (left != right) return false;
    return true;
}

/// The first position at which the slices differ, or at which only one ends.
pub fn findDiff(comptime T: type, a: []const T, b: []const T) ?usize {
    const shared = @min(a.len, b.len);
    for (0..shared) |index| if (a[index] != b[index]) return index;
    return if (a.len == b.len) null else shared;
}

pub fn order(comptime T: type, lhs: []const T, rhs: []const T) math.Order {
    for (0..@min(lhs.len, rhs.len)) |index| if (lhs[index] != rhs[index]) return math.order(lhs[index], rhs[index]);
    return math.order(lhs.len, rhs.len);
}

pub fn orderZ(comptime T: type, lhs: [*:0]const T, rhs: [*:0]const T) math.Order {
    var index: usize = 0;
    while (lhs[index] != 0 and lhs[index] == rhs[index]) index += 1;
    return math.order(lhs[index], rhs[index]);
}

pub fn lessThan(comptime T: type, lhs: []const T, rhs: []const T) bool {
    return order(T, lhs, rhs) == .lt;
}

pub fn allEqual(comptime T: type, slice: []const T, scalar: T) bool {
    for (slice) |item| if (item != scalar) return false;
    return true;
}

pub fn startsWith(comptime T: type, haystack: []const T, needle: []const T) bool {
    return needle.len <= haystack.len and eql(T, haystack[0..needle.len], needle);
}

pub fn endsWith(comptime T: type, haystack: []const T, needle: []const T) bool {
    return needle.len <= haystack.len and eql(T, haystack[haystack.len - needle.len ..], needle);
}

pub fn cutPrefix(comptime T: type, slice: []const T, prefix: []const T) ?[]const T {
    return if (startsWith(T, slice, prefix)) slice[prefix.len..] else null;
}

pub fn cutSuffix(comptime T: type, slice: []const T, suffix: []const T) ?[]const T {
    return if (endsWith(T, slice, suffix)) slice[0 .. slice.len - suffix.len] else null;
}

pub fn cut(comptime T: type, haystack: []const T, needle: []const T) ?struct { []const T, []const T } {
    const index = search.find(T, haystack, needle) orelse return null;
    return .{ haystack[0..index], haystack[index + needle.len ..] };
}

pub fn cutLast(comptime T: type, haystack: []const T, needle: []const T) ?struct { []const T, []const T } {
    const index = search.findLast(T, haystack, needle) orelse return null;
    return .{ haystack[0..index], haystack[index + needle.len ..] };
}

pub fn cutScalar(comptime T: type, haystack: []const T, needle: T) ?struct { []const T, []const T } {
    const index = search.findScalar(T, haystack, needle) orelse return null;
    return .{ haystack[0..index], haystack[index + 1 ..] };
}

pub fn cutScalarLast(comptime T: type, haystack: []const T, needle: T) ?struct { []const T, []const T } {
    const index = search.findScalarLast(T, haystack, needle) orelse return null;
    return .{ haystack[0..index], haystack[index + 1 ..] };
}

pub fn trimStart(comptime T: type, slice: []const T, values_to_strip: []const T) []const T {
    return slice[search.findNone(T, slice, values_to_strip) orelse slice.len ..];
}

pub fn trimEnd(comptime T: type, slice: []const T, values_to_strip: []const T) []const T {
    return slice[0..if (search.findLastNone(T, slice, values_to_strip)) |last| last + 1 else 0];
}

pub fn trim(comptime T: type, slice: []const T, values_to_strip: []const T) []const T {
    return trimEnd(T, trimStart(T, slice, values_to_strip), values_to_strip);
}
