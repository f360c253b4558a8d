//! When an operand is read, if a later one changes it.

const expectEqual = @import("std").testing.expectEqual;
const both = @import("support.zig").both;
const runtime = @import("support.zig").runtime;

/// Stores `value`, and gives `result`.
fn after(target: anytype, value: @TypeOf(target.*), result: usize) usize {
    target.* = value;
    return result;
}

const letters: []const u8 = "abcdef";

test "what is indexed is read after the index" {
    try both(indexing);
}

fn indexing() anyerror!void {
    var text = letters;
    try expectEqual('b', text[after(&text, text[1..], 0)]);
    try expectEqual('c', text.ptr[after(&text, text[1..], 0)]);
    var window = letters[0..2];
    try expectEqual('e', window[after(&window, letters[4..6], 0)]);
    try expectEqual('e', window.*[after(&window, letters[0..2], 0)]);
    var maybe = runtime(?[2]u8, .{ 1, 2 });
    try expectEqual(4, (maybe orelse unreachable)[after(&maybe, .{ 3, 4 }, 1)]);
    var outcome = runtime(error{None}![2]u8, .{ 1, 2 });
    try expectEqual(6, (try outcome)[after(&outcome, .{ 5, 6 }, 1)]);
    try expectEqual(8, (outcome catch unreachable)[after(&outcome, .{ 7, 8 }, 1)]);
}

test "what is sliced is read after the bounds" {
    try both(slicing);
}

fn slicing() anyerror!void {
    var text = letters;
    try expectEqual(4, text[after(&text, text[1..], 1)..].len);
    try expectEqual('c', text[0..after(&text, text[1..], 1)][0]);
    try expectEqual('e', text[1..][0..after(&text, text[1..], 1)][0]);
    try expectEqual('e', text[0..][1..after(&text, text[1..], 2)][0]);
}

const Counter = struct {
    counts: [2]usize,

    fn bump(counter: *Counter) void {
        counter.counts[0] += 1;
    }

    fn plus(counter: Counter, more: usize) usize {
        return counter.counts[0] + more;
    }

    fn peek(counter: *const Counter, more: usize) usize {
        return counter.counts[0] + more;
    }
};

test "branches name the variables that they yield" {
    try both(chosenObjects);
}

fn chosenObjects() anyerror!void {
    const yes = runtime(bool, true);
    var left: Counter, var right: Counter = .{ .{ .counts = .{ 1, 2 } }, .{ .counts = .{ 3, 4 } } };
    (if (yes) left else right).bump();
    (switch (left.counts[0]) {
        2 => right,
        else => left,
    }).bump();
    try expectEqual([2]usize{ 2, 4 }, [2]usize{ left.counts[0], right.counts[0] });
    try expectEqual(9, (if (yes) left else right).counts[after(&left.counts[1], 9, 1)]);
    try expectEqual(5, (if (yes) left else Counter{ .counts = .{ 0, 0 } }).peek(after(&left.counts[0], 5, 0)));
    try expectEqual(0, (if (!yes) left else Counter{ .counts = .{ 0, 0 } }).peek(after(&left.counts[0], 5, 0)));
    const view = (if (yes) right.counts else left.counts)[0..];
    right.counts[1] = 7;
    try expectEqual(7, view[1]);
    try expectEqual(6, (block: {
        defer left.bump();
        break :block left;
    }).counts[0]);
}

test "other operands are read where they stand" {
    try both(operands);
}

fn operands() anyerror!void {
    var counter = runtime(Counter, .{ .counts = .{ 1, 2 } });
    const first = &counter.counts[0];
    try expectEqual(11, counter.plus(after(first, 2, 10)));
    try expectEqual(12, first.* + after(first, 3, 10));
    first.* += after(first, 100, 1);
    try expectEqual(4, first.*);
    for (counter.counts, 0..) |count, index| {
        counter.counts[1] = 50;
        if (index == 1) try expectEqual(2, count);
    }
    var target: []usize = counter.counts[0..1];
    @memset(target, after(&target, counter.counts[1..], 7));
    try expectEqual([2]usize{ 7, 50 }, counter.counts);
}
