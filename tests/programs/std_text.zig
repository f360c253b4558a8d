//! Hashes, parsing, splitting and formatting from std.

const std = @import("std");

const formatted = std.fmt.comptimePrint("{d:0>4},{s},{x},{d:.2},{t},{any}", .{ 42, "abc", 255, 0.125, .tag, [_]u8{ 1, 2 } });

pub fn eval(x: u32) u32 {
    var text = formatted.*;
    text[x % 4] = std.fmt.digitToChar(@intCast(x % 12), .upper);
    var sum: u32 = std.fmt.parseInt(u16, text[0..4], 10) catch 7;
    var pieces = std.mem.splitScalar(u8, &text, ',');
    while (pieces.next()) |piece| sum = sum *% 31 +% std.hash.Fnv1a_32.hash(piece);
    const prefix = text[0 .. x % text.len];
    sum +%= std.hash.Crc32.hash(prefix) ^ std.hash.Adler32.hash(prefix) ^ std.hash.Murmur3_32.hash(prefix) ^ std.hash.XxHash32.hash(x, prefix);
    sum +%= @intCast(std.ascii.findIgnoreCase(prefix, "ABC") orelse 99);
    return sum +% @as(u32, @intCast(std.mem.count(u8, prefix, ",") + std.mem.trim(u8, prefix, "0,").len));
}
