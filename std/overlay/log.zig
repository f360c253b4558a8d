//! Laid over Zig's `log.zig`.

const std = @import("std");

/// A test prints what `testing.log_level` lets through, and fails if it logs an error. Elsewhere nothing is kept.
pub fn defaultLog(comptime level: std.log.Level, comptime scope: @EnumLiteral(), comptime format: []const u8, args: anytype) void {
    if (!@import("builtin").is_test or @inComptime()) return;
    if (level == .err) @import("../test_runner.zig").recordLoggedError();
    if (@backingInt(level) > @backingInt(std.testing.log_level)) return;
    const origin = if (scope == .default) "" else "(" ++ @tagName(scope) ++ ")";
    std.debug.print(comptime level.asText() ++ origin ++ ": " ++ format ++ "\n", args);
}
