//! Laid over Zig's `log.zig`.

const std = @import("std");

/// Prints. A test keeps only what `testing.log_level` lets through, and fails if it logs an error.
pub fn defaultLog(comptime level: std.log.Level, comptime scope: @EnumLiteral(), comptime format: []const u8, args: anytype) void {
    if (@inComptime()) return;
    if (@import("builtin").is_test) {
        if (level == .err) @import("../report/tests.zig").recordLoggedError();
        if (@backingInt(level) > @backingInt(std.testing.log_level)) return;
    }
    const origin = if (scope == .default) "" else "(" ++ @tagName(scope) ++ ")";
    std.debug.print(comptime level.asText() ++ origin ++ ": " ++ format ++ "\n", args);
}
