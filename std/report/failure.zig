//! Where an invocation failed, and with what values. Its entry point reports these once, at the end.
//!
//! Drivers inline every call, and checked code has a check on most lines. So a check itself does only a store or two.

/// The compiler's number for the place, from 1. An invocation that has not failed has 0.
pub var site: u32 = 0;
/// Two values of up to 64 bits, the low word of each first.
pub var values: [4]u32 = @splat(0);

/// Stands for a recursion that is too deep, wherever that is.
const too_deep = 0xffff_ffff;

pub fn record(at: u32) void {
    site = at;
}

pub fn recordOverflow() void {
    site = too_deep;
}

pub fn recordValue(comptime position: u32, value: anytype) void {
    const width = @bitSizeOf(@TypeOf(value));
    const bits: @Int(.unsigned, width) = @bitCast(value);
    values[2 * position] = if (width > 32) @truncate(bits) else bits;
    if (width > 32) values[2 * position + 1] = @truncate(bits >> 32);
}
