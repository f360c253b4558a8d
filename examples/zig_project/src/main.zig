// src/main.zig: the CPU's side
const std = @import("std");

pub fn main() !void {
    const device = try @import("zspv").Device.open(.{});
    defer device.deinit();
    const kernel = try device.load(@import("kernel"), .main, .{});
    defer kernel.deinit();

    var numbers: [1000]u32 = undefined;
    for (&numbers, 1..) |*number, index| number.* = @intCast(index * 3141592);
    const buffer = try device.upload(u32, &numbers);
    defer buffer.deinit();
    try kernel.run(numbers.len, .{ .numbers = buffer });
    var sorted: [numbers.len]u32 = undefined;
    try buffer.read(0, &sorted);

    for (numbers, sorted) |number, answer| if (answer != try @import("digits.zig").sort(number)) return error.Differs;
    std.debug.print("{d} gives {d} on {s}, as on the CPU\n", .{ numbers[0], sorted[0], device.name() });
}
