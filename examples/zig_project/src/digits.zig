// src/digits.zig: ordinary Zig, for both sides
const std = @import("std");

pub fn sort(number: u32) !u32 {
    var buffer: [10]u8 = undefined;
    const digits = try std.fmt.bufPrint(&buffer, "{d}", .{number});
    std.sort.insertion(u8, digits, {}, std.sort.asc(u8));
    return std.fmt.parseInt(u32, digits, 10);
}
