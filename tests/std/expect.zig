//! Expects the embedded library (`ours`) and Zig's own (`std`) to give the same.

const ours = @import("ours");
const std = @import("std");

/// Calls a function in both libraries, and expects the same text for the results.
pub fn same(comptime namespace: []const u8, comptime name: []const u8, arguments: anytype) !void {
    errdefer std.debug.print("in {s}.{s}\n", .{ namespace, name });
    const expected = @call(.auto, @field(@field(std, namespace), name), arguments);
    try expectSameText(expected, @call(.auto, @field(@field(ours, namespace), name), arguments));
}

/// Like `same`, for a call that has to be made at comptime.
pub fn sameAtComptime(comptime namespace: []const u8, comptime name: []const u8, comptime arguments: anytype) !void {
    errdefer std.debug.print("in {s}.{s}{any}\n", .{ namespace, name, arguments });
    const expected = comptime std.fmt.comptimePrint("{any}", .{@call(.auto, @field(@field(std, namespace), name), arguments)});
    const actual = comptime std.fmt.comptimePrint("{any}", .{@call(.auto, @field(@field(ours, namespace), name), arguments)});
    try std.testing.expectEqualStrings(expected, actual);
}

pub fn expectSameText(expected: anytype, actual: anytype) !void {
    var buffers: [2][1024]u8 = undefined;
    try std.testing.expectEqualStrings(try std.mem.print(&buffers[0], "{any}", .{expected}), try std.mem.print(&buffers[1], "{any}", .{actual}));
}

/// Calls `exercise(library, T, log)` for both libraries, and expects the same log.
pub fn sameLog(comptime exercise: anytype, comptime T: type) !void {
    errdefer std.debug.print("for {}\n", .{T});
    var expected: std.Io.Writer.Allocating = .init(std.testing.allocator);
    defer expected.deinit();
    var actual: std.Io.Writer.Allocating = .init(std.testing.allocator);
    defer actual.deinit();
    try exercise(std, T, &expected.writer);
    try exercise(ours, T, &actual.writer);
    try std.testing.expectEqualStrings(expected.written(), actual.written());
}
