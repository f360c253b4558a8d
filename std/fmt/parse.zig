//! Reads integers from text.

const math = @import("../math.zig");

pub const Case = enum { lower, upper };
pub const ParseIntError = error{ Overflow, InvalidCharacter };

/// Accepts a sign, and `_` between digits. Base 0 means 10, or what a `0b`, `0o` or `0x` prefix says.
pub fn parseInt(comptime T: type, buf: []const u8, base: u8) ParseIntError!T {
    const has_sign = buf.len != 0 and (buf[0] == '-' or buf[0] == '+');
    return parseDigits(T, buf[@intFromBool(has_sign)..], base, has_sign and buf[0] == '-');
}

/// Like `parseInt`, without a sign.
pub fn parseUnsigned(comptime T: type, buf: []const u8, base: u8) ParseIntError!T {
    return parseDigits(T, buf, base, false);
}

pub fn charToDigit(c: u8, base: u8) error{InvalidCharacter}!u8 {
    const digit = switch (c) {
        '0'...'9' => c - '0',
        'a'...'z', 'A'...'Z' => (c | 0x20) - 'a' + 10,
        else => return error.InvalidCharacter,
    };
    return if (digit < base) digit else error.InvalidCharacter;
}

pub fn digitToChar(digit: u8, case: Case) u8 {
    return if (digit < 10) '0' + digit else digit - 10 + @as(u8, if (case == .upper) 'A' else 'a');
}

fn parseDigits(comptime T: type, text: []const u8, base: u8, is_negative: bool) ParseIntError!T {
    const prefixed: u8 = if (base != 0 or text.len <= 2 or text[0] != '0') 0 else switch (text[1] | 0x20) {
        'b' => 2,
        'o' => 8,
        'x' => 16,
        else => 0,
    };
    const radix = if (base != 0) base else if (prefixed != 0) prefixed else 10;
    const digits = text[if (prefixed != 0) 2 else 0..];
    if (digits.len == 0 or digits[0] == '_' or digits[digits.len - 1] == '_') return error.InvalidCharacter;
    const Sum = @Int(@typeInfo(T).int.signedness, @max(@bitSizeOf(T), 8));
    var sum: Sum = 0;
    for (digits) |c| {
        if (c == '_') continue;
        const digit: Sum = @intCast(try charToDigit(c, radix));
        sum = try math.mul(Sum, sum, @intCast(radix));
        sum = try if (is_negative) math.sub(Sum, sum, digit) else math.add(Sum, sum, digit);
    }
    return math.cast(T, sum) orelse error.Overflow;
}
