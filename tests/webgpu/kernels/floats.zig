//! Infinities, tests for them, halves as bits, and the high word of a product.

const std = @import("std");
const gpu = @import("shader");

const Result = extern struct { nearest: f32, classes: u32, widened: f32, narrowed: f16, bits: u16, high: u32 };

const words = gpu.buffer(u32, "words", .{ .binding = 0 });
const results = gpu.buffer(Result, "results", .{ .binding = 1 });

var bounds = [2]f32{ -std.math.inf(f32), std.math.inf(f32) };

export fn main() callconv(gpu.compute(64, 1, 1)) void {
    const index = gpu.global_invocation_id[0];
    const word = words[index];
    var nearest = std.math.inf(f32);
    for (0..word % 3) |step| nearest = @min(nearest, gpu.float(words[step] % 100));
    bounds[word >> 31] = 1;
    const special: f32 = @bitCast(if (word & 4 == 0) word | 0x7f80_0000 else word & 0xff80_0000 | 0x7f00_0000);
    // Neither subnormal nor special.
    const half: f16 = @bitCast(@as(u16, @truncate(word)) & 0xbfff | 0x0400);
    const exact = gpu.float(word % 2048) / 4;
    results[index] = .{
        .nearest = @min(nearest, bounds[1]),
        .classes = @as(u32, @intFromBool(gpu.isnan(special))) + 2 * @as(u32, @intFromBool(gpu.isinf(special))),
        .widened = half,
        .narrowed = @floatCast(exact),
        .bits = @bitCast(@as(f16, @floatCast(-exact))),
        .high = @truncate(@as(u96, word) * words[index + 1] >> 32),
    };
}
