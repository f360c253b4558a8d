//! Assertions and panics.

/// False is an error at comptime, fails a test, and is illegal anywhere else.
pub inline fn assert(ok: bool) void {
    if (!ok) unreachable;
}

/// Ends the invocation. A test shows the message.
pub inline fn panic(comptime format: []const u8, args: anytype) noreturn {
    print(format, args);
    @panic("");
}

/// A failed test shows what it printed: the format, then the arguments. Elsewhere a GPU has no console.
pub fn print(comptime format: []const u8, args: anytype) void {
    if (!@import("builtin").is_test or @inComptime()) return;
    @import("test_output.zig").printFormatted(format, args);
}

pub const runtime_safety = @import("builtin").is_test;
