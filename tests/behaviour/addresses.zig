//! Pointers as numbers.

const std = @import("std");
const expect = std.testing.expect;
const expectEqual = std.testing.expectEqual;
const runtime = @import("support.zig").runtime;

var table: [3]u16 = .{ 1, 2, 3 };

test "addresses respect alignment and layout" {
    var byte: u8 = 1;
    var block: [2]u32 align(64) = .{ 1, 2 };
    var record: extern struct { tag: u8, wide: u64 } = .{ .tag = 1, .wide = 2 };
    try expect(@intFromPtr(&byte) != 0);
    try expectEqual(0, @intFromPtr(&block) % 64);
    try expectEqual(8, @intFromPtr(&record.wide) - @intFromPtr(&record));
    try expectEqual(4, @intFromPtr(&table[runtime(usize, 2)]) - @intFromPtr(&table));
}

test "variables do not overlap" {
    var first: [4]u32 = @splat(0);
    var second: [4]u32 = @splat(0);
    const a, const b = .{ @intFromPtr(&first), @intFromPtr(&second) };
    try expect(a + 16 <= b or b + 16 <= a);
}

test "an address becomes a pointer again" {
    var low: u32 = 1;
    var high: [2]u32 = .{ 2, 3 };
    const address = if (runtime(bool, true)) @intFromPtr(&high) + 4 else @intFromPtr(&low);
    @as(*u32, @ptrFromInt(runtime(usize, address))).* += 10;
    try expectEqual([_]u32{ 2, 13 }, high);
    try expectEqual(1, low);
}

test "a pointer keeps a tag in its low bit" {
    var number: u32 = 7;
    const tagged = runtime(usize, @intFromPtr(&number) | 1);
    try expectEqual(7, @as(*u32, @ptrFromInt(tagged & ~@as(usize, 1))).*);
}

test "null is zero" {
    try expectEqual(0, @intFromPtr(runtime(?*u32, null)));
    try expect(@as(?*u32, @ptrFromInt(runtime(usize, 0))) == null);
}

test "pointers subtract, and move backwards" {
    var items = [_]u64{ 1, 2, 3, 4, 5 };
    const start: [*]u64 = &items;
    var end = start + runtime(usize, 4);
    try expectEqual(4, end - start);
    end -= runtime(usize, 3);
    try expectEqual(2, end[0]);
}

const Arena = struct {
    rest: []u8,

    fn create(arena: *Arena, comptime T: type) *T {
        const address = @intFromPtr(arena.rest.ptr);
        const padding = (@alignOf(T) - address % @alignOf(T)) % @alignOf(T);
        defer arena.rest = arena.rest[padding + @sizeOf(T) ..];
        return @ptrCast(@alignCast(arena.rest.ptr + padding));
    }
};

test "a list lives in an array of bytes" {
    const Link = struct { value: u32, next: ?*@This() };
    var bytes: [128]u8 = undefined;
    var arena: Arena = .{ .rest = bytes[runtime(usize, 1)..] };
    var last: Link = .{ .value = 9, .next = null };
    var head = &last;
    for (1..runtime(usize, 4)) |value| {
        const link = arena.create(Link);
        link.* = .{ .value = @intCast(value), .next = head };
        head = link;
    }
    var digits: u32 = 0;
    var cursor: ?*Link = head;
    while (cursor) |link| : (cursor = link.next) digits = 10 * digits + link.value;
    try expectEqual(3219, digits);
}

test "a pointer steps back by a constant" {
    var items = [_]u16{ 1, 2, 3 };
    var cursor: [*]u16 = &items;
    cursor += 3;
    cursor -= 2;
    cursor[0] += 10;
    var text: [*]const u8 = "abc";
    text += 2;
    text -= 1;
    try expect(items[1] == 12 and text[0] == 'b');
}

test "addresses convert lane by lane" {
    var items = [_]u32{ 5, 6, 7 };
    const pointers: @Vector(2, *u32) = .{ &items[0], &items[1] };
    const next: @Vector(2, *u32) = @ptrFromInt(@intFromPtr(pointers) + runtime(@Vector(2, usize), .{ 8, 0 }));
    try expect(next[0].* == 7 and next[1].* == 6);
}

fn aligned() align(256) u32 {
    return 3;
}

test "a function has the alignment that it declares" {
    try expect(@TypeOf(&aligned) == *align(256) const fn () u32);
    try expectEqual(0, runtime(usize, @intFromPtr(&aligned)) % 256);
    try expectEqual(3, runtime(*const fn () u32, aligned)());
}
