//! Expectations for `test` blocks. A failed one shows its values in the output of `zspv test`.

const std = @import("std.zig");
const intrinsic = @import("intrinsic.zig");
const is_test = @import("builtin").is_test;

/// Shows why an expectation failed.
inline fn explain(comptime format: []const u8, args: anytype) void {
    if (is_test and !@inComptime()) @import("report/printing.zig").print(.print, format ++ "\n", args);
}

pub fn expect(ok: bool) !void {
    if (!ok) return error.TestUnexpectedResult;
}

/// Compares in the peer type of the two. Pointers are compared by address.
pub inline fn expectEqual(expected: anytype, actual: anytype) !void {
    return expectSame(@TypeOf(expected, actual), false, expected, actual);
}

/// As `expectEqual`, but pointers are compared by what they point to.
pub inline fn expectEqualDeep(expected: anytype, actual: anytype) error{TestExpectedEqual}!void {
    return expectSame(@TypeOf(expected, actual), true, expected, actual);
}

fn expectSame(comptime T: type, comptime is_deep: bool, expected: T, actual: T) error{TestExpectedEqual}!void {
    if (isSame(T, is_deep, expected, actual)) return;
    explain("expected {any}, found {any}", .{ expected, actual });
    return error.TestExpectedEqual;
}

fn isSame(comptime T: type, comptime is_deep: bool, a: T, b: T) bool {
    switch (@typeInfo(T)) {
        .void, .null, .undefined => return true,
        .vector => |vector| return vector.len == 0 or @reduce(.And, a == b),
        .array => |array| {
            if (!intrinsic.isComptimeOnly(T)) return areSame(array.child, is_deep, &a, &b);
            inline for (a, b) |x, y| if (!isSame(array.child, is_deep, x, y)) return false;
            return true;
        },
        .pointer => |pointer| switch (pointer.size) {
            .slice => return if (is_deep) areSame(pointer.child, true, a, b) else a.len == b.len and a.ptr == b.ptr,
            .one => return switch (@typeInfo(pointer.child)) {
                .@"fn", .@"opaque" => a == b,
                else => if (is_deep) isSame(pointer.child, true, a.*, b.*) else a == b,
            },
            .many, .c => return a == b,
        },
        .optional => |optional| return if (a) |x| b != null and isSame(optional.child, is_deep, x, b.?) else b == null,
        .error_union => |info| {
            const x = a catch |err| return if (b) |_| false else |other| err == other;
            return isSame(info.payload, is_deep, x, b catch return false);
        },
        .@"struct" => |info| {
            inline for (info.field_names, info.field_types) |name, Field| {
                if (!isSame(Field, is_deep, @field(a, name), @field(b, name))) return false;
            }
            return true;
        },
        .@"union" => |info| {
            if (info.layout == .@"packed") return a == b;
            if (info.layout == .@"extern") return bitsOfUnion(a) == bitsOfUnion(b);
            if (info.tag_type == null) @compileError("a union without a tag cannot be compared");
            switch (a) {
                inline else => |x, tag| return b == tag and isSame(@TypeOf(x), is_deep, x, @field(b, @tagName(tag))),
            }
        },
        else => return a == b,
    }
}

/// No one knows which field of an extern union is in use, so all must cover the same bits.
fn bitsOfUnion(value: anytype) @Int(.unsigned, @bitSizeOf(@typeInfo(@TypeOf(value)).@"union".field_types[0])) {
    const info = @typeInfo(@TypeOf(value)).@"union";
    inline for (info.field_types) |Field| if (@bitSizeOf(Field) != @bitSizeOf(info.field_types[0])) {
        @compileError("an extern union whose fields differ in size cannot be compared");
    };
    return @bitCast(@field(value, info.field_names[0]));
}

fn areSame(comptime T: type, comptime is_deep: bool, a: []const T, b: []const T) bool {
    if (a.len != b.len) return false;
    for (a, b) |x, y| if (!isSame(T, is_deep, x, y)) return false;
    return true;
}

pub fn expectEqualSlices(comptime T: type, expected: []const T, actual: []const T) !void {
    if (areSame(T, false, expected, actual)) return;
    explain("expected {any}, found {any}", .{ expected, actual });
    return error.TestExpectedEqual;
}

pub fn expectEqualSentinel(comptime T: type, comptime sentinel: T, expected: [:sentinel]const T, actual: [:sentinel]const T) !void {
    try expectEqualSlices(T, expected, actual);
    try expectEqual(expected[expected.len], actual[actual.len]);
}

pub fn expectEqualStrings(expected: []const u8, actual: []const u8) !void {
    if (areSame(u8, false, expected, actual)) return;
    explain("expected \"{s}\", found \"{s}\"", .{ expected, actual });
    return error.TestExpectedEqual;
}

pub fn expectStringStartsWith(actual: []const u8, expected_starts_with: []const u8) !void {
    if (std.mem.startsWith(u8, actual, expected_starts_with)) return;
    explain("\"{s}\" does not start with \"{s}\"", .{ actual, expected_starts_with });
    return error.TestExpectedStartsWith;
}

pub fn expectStringEndsWith(actual: []const u8, expected_ends_with: []const u8) !void {
    if (std.mem.endsWith(u8, actual, expected_ends_with)) return;
    explain("\"{s}\" does not end with \"{s}\"", .{ actual, expected_ends_with });
    return error.TestExpectedEndsWith;
}

pub fn expectError(expected_error: anyerror, actual_error_union: anytype) !void {
    if (actual_error_union) |payload| {
        explain("expected {any}, found {any}", .{ expected_error, payload });
        return error.TestExpectedError;
    } else |actual| if (actual != expected_error) {
        explain("expected {any}, found {any}", .{ expected_error, actual });
        return error.TestUnexpectedError;
    }
}

pub inline fn expectApproxEqAbs(expected: anytype, actual: anytype, tolerance: anytype) !void {
    if (std.math.approxEqAbs(@TypeOf(expected, actual, tolerance), expected, actual, tolerance)) return;
    explain("expected {d} within {d}, found {d}", .{ expected, tolerance, actual });
    return error.TestExpectedApproxEqAbs;
}

pub inline fn expectApproxEqRel(expected: anytype, actual: anytype, tolerance: anytype) !void {
    if (std.math.approxEqRel(@TypeOf(expected, actual, tolerance), expected, actual, tolerance)) return;
    explain("expected {d} within a share of {d}, found {d}", .{ expected, tolerance, actual });
    return error.TestExpectedApproxEqRel;
}

/// Has every public declaration of `T` analysed, and so its tests found.
pub fn refAllDecls(comptime T: type) void {
    inline for (comptime std.meta.declarations(T)) |name| _ = &@field(T, name);
}
