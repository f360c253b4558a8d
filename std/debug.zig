//! Assertions, panics and prints.

const intrinsic = @import("intrinsic.zig");

/// False is an error at comptime, fails a check where those are made, and is illegal anywhere else.
pub inline fn assert(ok: bool) void {
    if (!ok) unreachable;
}

/// Ends the invocation. `zspv run` and `zspv test` show the message.
pub inline fn panic(comptime format: []const u8, args: anytype) noreturn {
    if (intrinsic.hasReport()) @import("report/printing.zig").print(.panic, format, args);
    @panic("");
}

/// `zspv run` shows it, as does a test that fails. A module that is built without `--checks` prints nothing.
pub fn print(comptime format: []const u8, args: anytype) void {
    if (intrinsic.hasReport()) @import("report/printing.zig").print(.print, format, args);
}

pub const runtime_safety = intrinsic.makesChecks();
