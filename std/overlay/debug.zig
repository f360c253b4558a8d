//! Laid over Zig's `debug.zig`: a GPU has no console, and no stack to trace.

const std = @import("std");
const embedded = @import("../debug.zig");

pub const assert = embedded.assert;
pub const panic = embedded.panic;
pub const print = embedded.print;
pub const runtime_safety = embedded.runtime_safety;
pub const sys_can_stack_trace = false;

pub inline fn panicExtra(_: ?usize, comptime format: []const u8, args: anytype) noreturn {
    panic(format, args);
}

pub fn captureCurrentStackTrace(_: std.debug.StackUnwindOptions, _: []usize) std.debug.StackTrace {
    return .{ .return_addresses = &.{}, .skipped = .none };
}

pub fn dumpCurrentStackTrace(_: std.debug.StackUnwindOptions) void {}
pub fn dumpStackTrace(_: *const std.debug.StackTrace) void {}
pub fn dumpErrorReturnTrace(_: *const std.lang.StackTrace) void {}
pub fn writeCurrentStackTrace(_: std.debug.StackUnwindOptions, _: std.Io.Terminal) std.Io.Writer.Error!void {}
pub fn writeStackTrace(_: *const std.debug.StackTrace, _: std.Io.Terminal) std.Io.Writer.Error!void {}
pub fn writeErrorReturnTrace(_: *const std.lang.StackTrace, _: std.Io.Terminal) std.Io.Writer.Error!void {}
