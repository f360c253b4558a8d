//! Pointers, slices, sentinels and memory builtins.

const std = @import("std");
const expect = std.testing.expect;
const expectEqual = std.testing.expectEqual;
const both = @import("support.zig").both;
const runtime = @import("support.zig").runtime;

test "slices of locals" {
    try both(slicesOfLocals);
}

fn slicesOfLocals() anyerror!void {
    var items = [_]u32{ 1, 2, 3, 4, 5 };
    for (items[runtime(usize, 1)..4], 0..) |*item, index| item.* *= @intCast(index + 10);
    try expectEqual([_]u32{ 1, 20, 33, 48, 5 }, items);
    try expect(@TypeOf(items[runtime(usize, 1)..][0..2]) == *[2]u32);
}

test "pointers chosen late" {
    try both(pointersChosenLate);
}

fn pointersChosenLate() anyerror!void {
    var a: u32 = 1;
    var b: u32 = 2;
    const chosen = if (runtime(bool, false)) &a else &b;
    chosen.* += 10;
    try expect(a == 1 and b == 12 and chosen == &b);
}

test "sentinels end strings" {
    try both(sentinelsEndStrings);
}

fn sentinelsEndStrings() anyerror!void {
    const text: [*:0]const u8 = "four";
    try expectEqual(4, std.mem.span(text).len);
    const items = [_]u8{ 7, 8, 0, 9 };
    try expectEqual(0, items[0..runtime(usize, 2) :0][2]);
}

test "memory builtins" {
    try both(memoryBuiltins);
}

fn memoryBuiltins() anyerror!void {
    var bytes: [40]u8 = undefined;
    @memset(&bytes, runtime(u8, 1));
    @memcpy(bytes[0..3], "abc");
    @memmove(bytes[1..runtime(usize, 30)], bytes[0..29]);
    try std.testing.expectEqualStrings("aabc\x01", bytes[0..5]);
}

test "parents and byte views" {
    try both(parentsAndByteViews);
}

fn parentsAndByteViews() anyerror!void {
    const Pair = extern struct { first: u16, second: u16 };
    var pair = runtime(Pair, .{ .first = 1, .second = 2 });
    const parent: *Pair = @fieldParentPtr("second", &pair.second);
    std.mem.asBytes(parent)[1] = 1;
    try expectEqual(257, pair.first);
}

const Node = struct { value: u8, next: *const Node };
const ring: Node = .{ .value = 1, .next = &.{ .value = 2, .next = &ring } };

test "constants point to themselves" {
    try both(constantsPointToThemselves);
}

fn constantsPointToThemselves() anyerror!void {
    try expectEqual(1, runtime(*const Node, &ring).next.next.value);
}

test "atomics on private memory" {
    var count = runtime(u8, 1);
    try expectEqual(1, @atomicRmw(u8, &count, .Add, 2, .monotonic));
    try expectEqual(3, @cmpxchgStrong(u8, &count, 9, 0, .seq_cst, .seq_cst));
}
