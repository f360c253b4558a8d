//! Keeps a test's inputs from being folded away.

var zero: u8 = 0;

/// `value`, but known only at run time. At comptime it stays known, so one test serves both.
pub fn runtime(comptime T: type, value: T) T {
    if (@inComptime()) return value;
    var copies: [2]T = .{ value, value };
    const index: *volatile u8 = &zero;
    return (&copies)[index.*];
}

/// Runs a check at run time, then at comptime.
pub fn both(comptime check: fn () anyerror!void) !void {
    try check();
    try comptime check();
}
