//! Loops, labels, switches and defer.

const std = @import("std");
const expect = std.testing.expect;
const expectEqual = std.testing.expectEqual;
const both = @import("support.zig").both;
const runtime = @import("support.zig").runtime;

test "labelled exits carry values" {
    try both(labelledExitsCarryValues);
}

fn labelledExitsCarryValues() anyerror!void {
    const limit = runtime(u32, 6);
    const found = outer: for (1..10) |i| {
        for (1..10) |j| {
            if (j > i) continue :outer;
            if (i * j == limit) break :outer i * 10 + j;
        }
    } else 0;
    try expectEqual(32, found);
}

test "switch on ranges" {
    try both(switchOnRanges);
}

fn switchOnRanges() anyerror!void {
    for ([_]u32{ 0, 7, 500, 5000 }, [_]u8{ 1, 2, 3, 4 }) |input, expected| {
        try expectEqual(expected, switch (runtime(u32, input)) {
            0 => @as(u8, 1),
            1...9 => 2,
            10...999 => 3,
            else => 4,
        });
    }
}

test "labelled switch repeats" {
    try both(labelledSwitchRepeats);
}

fn labelledSwitchRepeats() anyerror!void {
    var steps: u32 = 0;
    state: switch (runtime(u32, 6)) {
        1 => {},
        else => |n| {
            steps += 1;
            continue :state if (n % 2 == 0) n / 2 else 3 * n + 1;
        },
    }
    try expectEqual(8, steps);
}

fn traced(log: *u32, fails: bool) !void {
    defer log.* = log.* * 10 + 1;
    errdefer log.* = log.* * 10 + 2;
    defer log.* = log.* * 10 + 3;
    if (fails) return error.Broken;
}

test "deferred code runs backwards" {
    try both(deferredCodeRunsBackwards);
}

fn deferredCodeRunsBackwards() anyerror!void {
    var log: u32 = 0;
    try traced(&log, runtime(bool, false));
    traced(&log, runtime(bool, true)) catch {};
    try expectEqual(31321, log);
}

test "inline loops break early" {
    try both(inlineLoopsBreakEarly);
}

fn inlineLoopsBreakEarly() anyerror!void {
    var sum: u32 = 0;
    inline for (.{ 1, 20, 300 }) |item| {
        if (sum > runtime(u32, 10)) break;
        sum += item;
    }
    try expectEqual(21, sum);
}

test "inline prongs know tags" {
    try both(inlineProngsKnowTags);
}

fn inlineProngsKnowTags() anyerror!void {
    const Shape = union(enum) { small: u8, large: u32 };
    try expectEqual(4, switch (runtime(Shape, .{ .large = 1 })) {
        inline else => |payload| @as(u32, @sizeOf(@TypeOf(payload))),
    });
}
