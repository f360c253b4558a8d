//! Neighbours write the bytes of one word, and a length counts items that are smaller than a word.

const gpu = @import("shader");

const Sample = extern struct { level: u8, offset: i8, weight: u16 };
const Result = extern struct { is_odd: bool, level: u8, total: i16, tag: [2]u8 };

const samples = gpu.storage(extern struct { bias: u16, items: gpu.Items(Sample) }, "samples", .{ .binding = 0 });
const results = gpu.buffer(Result, "results", .{ .binding = 1 });

export fn main() callconv(gpu.compute(64, 1, 1)) void {
    const index = gpu.global_invocation_id[0];
    const sample = samples.items[index];
    results[index] = .{
        .is_odd = sample.weight % 2 == 1,
        .level = sample.level +% @as(u8, @truncate(samples.bias)),
        .total = @as(i16, sample.offset) * sample.level,
        .tag = .{ @truncate(samples.items.len), @truncate(results.len) },
    };
    results[64 + index / 2].tag[index % 2] = sample.level;
}
