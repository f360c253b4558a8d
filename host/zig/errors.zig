//! Turns the statuses of the C API into errors.

const std = @import("std");
const c = @import("c.zig");

pub const Error = error{
    /// There is no driver, or no such device.
    Unavailable,
    /// The device lacks a feature, or the work is past one of its limits.
    Unsupported,
    /// A length or a range is wrong, or a buffer is another device's.
    InvalidArgument,
    /// The interpreter found a race or undefined behaviour.
    FaultyKernel,
    TimedOut,
    DriverFailed,
    OutOfMemory,
    /// A bug in zspv.
    Unexpected,
};

/// Why this thread's last failed call failed.
pub fn lastError() [:0]const u8 {
    return std.mem.span(c.zspv_last_error());
}

/// An error cannot carry its reason, so that is logged, as a warning in the scope `zspv`.
pub fn check(status: c.Status) Error!void {
    if (status != .ok) std.log.scoped(.zspv).warn("{s}", .{lastError()});
    return switch (status) {
        .ok => {},
        .unavailable => error.Unavailable,
        .unsupported => error.Unsupported,
        .argument => error.InvalidArgument,
        .program => error.FaultyKernel,
        .timed_out => error.TimedOut,
        .device => error.DriverFailed,
        .bug, _ => error.Unexpected,
    };
}
