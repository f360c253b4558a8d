//! Classifies and converts ASCII characters.

const math = @import("math.zig");

pub const lowercase = "abcdefghijklmnopqrstuvwxyz";
pub const uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
pub const letters = lowercase ++ uppercase;
pub const whitespace = [_]u8{ ' ', '\t', '\n', '\r', control_code.vt, control_code.ff };

pub const control_code = struct {
    pub const nul = 0x00;
    pub const soh = 0x01;
    pub const stx = 0x02;
    pub const etx = 0x03;
    pub const eot = 0x04;
    pub const enq = 0x05;
    pub const ack = 0x06;
    pub const bel = 0x07;
    pub const bs = 0x08;
    pub const ht = 0x09;
    pub const lf = 0x0a;
    pub const vt = 0x0b;
    pub const ff = 0x0c;
    pub const cr = 0x0d;
    pub const so = 0x0e;
    pub const si = 0x0f;
    pub const dle = 0x10;
    pub const dc1 = 0x11;
    pub const dc2 = 0x12;
    pub const dc3 = 0x13;
    pub const dc4 = 0x14;
    pub const nak = 0x15;
    pub const syn = 0x16;
    pub const etb = 0x17;
    pub const can = 0x18;
    pub const em = 0x19;
    pub const sub = 0x1a;
    pub const esc = 0x1b;
    pub const fs = 0x1c;
    pub const gs = 0x1d;
    pub const rs = 0x1e;
    pub const us = 0x1f;
    pub const del = 0x7f;
    pub const xon = dc1;
    pub const xoff = dc3;
};

pub fn isAscii(c: u8) bool {
    return c < 0x80;
}

pub fn isControl(c: u8) bool {
    return c < ' ' or c == control_code.del;
}

pub fn isDigit(c: u8) bool {
    return c >= '0' and c <= '9';
}

pub fn isLower(c: u8) bool {
    return c >= 'a' and c <= 'z';
}

pub fn isUpper(c: u8) bool {
    return c >= 'A' and c <= 'Z';
}

pub fn isAlphabetic(c: u8) bool {
    return isLower(c | 0x20);
}

pub fn isAlphanumeric(c: u8) bool {
    return isAlphabetic(c) or isDigit(c);
}

pub fn isHex(c: u8) bool {
    return isDigit(c) or (c | 0x20 >= 'a' and c | 0x20 <= 'f');
}

pub fn isPrint(c: u8) bool {
    return c >= ' ' and c <= '~';
}

pub fn isGraphical(c: u8) bool {
    return c > ' ' and c <= '~';
}

pub fn isPunctuation(c: u8) bool {
    return isGraphical(c) and !isAlphanumeric(c);
}

pub fn isWhitespace(c: u8) bool {
    return c == ' ' or (c >= '\t' and c <= '\r');
}

pub fn toLower(c: u8) u8 {
    return if (isUpper(c)) c + 0x20 else c;
}

pub fn lowerString(output: []u8, ascii_string: []const u8) []u8 {
    for (ascii_string, 0..) |c, index| output[index] = toLower(c);
    return output[0..ascii_string.len];
}

pub fn toUpper(c: u8) u8 {
    return if (isLower(c)) c - 0x20 else c;
}

pub fn upperString(output: []u8, ascii_string: []const u8) []u8 {
    for (ascii_string, 0..) |c, index| output[index] = toUpper(c);
    return output[0..ascii_string.len];
}

pub fn orderIgnoreCase(lhs: []const u8, rhs: []const u8) math.Order {
    for (0..@min(lhs.len, rhs.len)) |index| {
        if (math.order(toLower(lhs[index]), toLower(rhs[index])).differ()) |order| return order;
    }
    return math.order(lhs.len, rhs.len);
}

pub fn lessThanIgnoreCase(lhs: []const u8, rhs: []const u8) bool {
    return orderIgnoreCase(lhs, rhs) == .lt;
}

pub fn eqlIgnoreCase(a: []const u8, b: []const u8) bool {
    return a.len == b.len and orderIgnoreCase(a, b) == .eq;
}

pub fn startsWithIgnoreCase(haystack: []const u8, needle: []const u8) bool {
    return eqlIgnoreCase(haystack[0..@min(haystack.len, needle.len)], needle);
}

pub fn endsWithIgnoreCase(haystack: []const u8, needle: []const u8) bool {
    return eqlIgnoreCase(haystack[haystack.len -| needle.len..], needle);
}

pub fn findIgnoreCase(haystack: []const u8, needle: []const u8) ?usize {
    return findIgnoreCasePos(haystack, 0, needle);
}

pub fn findIgnoreCasePos(haystack: []const u8, start_index: usize, needle: []const u8) ?usize {
    var index = start_index;
    while (index + needle.len <= haystack.len) : (index += 1) if (startsWithIgnoreCase(haystack[index..], needle)) return index;
    return null;
}
