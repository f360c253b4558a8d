//! An ordinary library, which knows nothing of GPUs: it has slices, a method, a function pointer and recursion.
//!
//! zig test examples/library/statistics.zig

const std = @import("std");

/// Whether one sample comes before another.
pub const Order = *const fn (i32, i32) bool;

pub fn byValue(a: i32, b: i32) bool {
    return a < b;
}

pub fn byMagnitude(a: i32, b: i32) bool {
    return if (@abs(a) == @abs(b)) a < b else @abs(a) < @abs(b);
}

pub fn sort(samples: []i32, comes_before: Order) void {
    if (samples.len < 2) return;
    const pivot = &samples[samples.len - 1];
    std.mem.swap(i32, &samples[samples.len / 2], pivot);
    var lower: usize = 0;
    for (samples[0 .. samples.len - 1]) |*sample| {
        if (!comes_before(sample.*, pivot.*)) continue;
        std.mem.swap(i32, sample, &samples[lower]);
        lower += 1;
    }
    std.mem.swap(i32, &samples[lower], pivot);
    sort(samples[0..lower], comes_before);
    sort(samples[lower + 1 ..], comes_before);
}

pub const Summary = extern struct {
    first: i32,
    median: i32,
    last: i32,

    /// Sorts the samples, of which there must be some.
    pub fn measure(summary: *Summary, samples: []i32, order: Order) void {
        sort(samples, order);
        summary.* = .{ .first = samples[0], .median = samples[samples.len / 2], .last = samples[samples.len - 1] };
    }
};

test "a summary by magnitude" {
    var samples = [_]i32{ 4, -9, 1, 7, -2 };
    var summary: Summary = undefined;
    summary.measure(&samples, byMagnitude);
    try std.testing.expectEqual(Summary{ .first = 1, .median = 4, .last = -9 }, summary);
}
