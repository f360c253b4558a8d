//! Structs, arrays, tuples, enums and unions.

const std = @import("std");
const expect = std.testing.expect;
const expectEqual = std.testing.expectEqual;
const both = @import("support.zig").both;
const runtime = @import("support.zig").runtime;

const Point = struct {
    x: i32,
    y: i32 = 7,

    const origin: Point = .{ .x = 0, .y = 0 };

    fn at(x: i32) Point {
        return .{ .x = x };
    }

    fn shift(point: *Point, by: i32) void {
        point.x += by;
    }
};

test "defaults methods and literals" {
    try both(defaultsMethodsAndLiterals);
}

fn defaultsMethodsAndLiterals() anyerror!void {
    var point: Point = .at(runtime(i32, 1));
    point.shift(2);
    try expectEqual(Point{ .x = 3, .y = 7 }, point);
    point = .origin;
    try expectEqual(0, point.y);
}

test "initializers store in order" {
    try both(initializersStoreInOrder);
}

fn initializersStoreInOrder() anyerror!void {
    var pair = runtime([2]u8, .{ 1, 2 });
    pair = .{ pair[1], pair[0] };
    try expectEqual([2]u8{ 2, 2 }, pair);
}

test "tuples destructure and concatenate" {
    try both(tuplesDestructureAndConcatenate);
}

fn tuplesDestructureAndConcatenate() anyerror!void {
    const a, var b: u32, _ = .{ runtime(u8, 1), 2 } ++ .{true};
    b += a;
    try expectEqual(3, b);
    try std.testing.expectEqualStrings("abcd", "ab" ++ "cd");
}

test "packed fields" {
    try both(packedFields);
}

fn packedFields() anyerror!void {
    const Flags = packed struct(u12) { low: u3, on: bool, high: i8 };
    var flags = runtime(Flags, .{ .low = 5, .on = false, .high = -1 });
    const on = &flags.on;
    on.* = true;
    try expectEqual(0xffd, @backingInt(flags));
    try expect(flags == Flags{ .low = 5, .on = true, .high = -1 });
}

test "enums have names" {
    try both(enumsHaveNames);
}

fn enumsHaveNames() anyerror!void {
    const Colour = enum(u8) { red = 3, green = 9, _ };
    const colour: Colour = @fromBackingInt(runtime(u8, 9));
    try std.testing.expectEqualStrings("green", @tagName(colour));
}

test "unions capture by pointer" {
    const Number = union(enum) { none, one: u32, other: u32 };
    var number = runtime(Number, @unionInit(Number, "other", 4));
    switch (number) {
        .one, .other => |*value| value.* += 1,
        .none => {},
    }
    try expect(number == .other and number.other == 5);
}

test "extern unions overlap" {
    try both(externUnionsOverlap);
}

fn externUnionsOverlap() anyerror!void {
    const Word = extern union { whole: u32, bytes: [4]u8 };
    var word = runtime(Word, .{ .whole = 0x04030201 });
    word.bytes[1] = 0xff;
    try expectEqual(0x0403ff01, word.whole);
}

test "the length of an array in a run-time value is known at comptime" {
    const Grid = struct { tag: u32, rows: [2][3]u8, spare: [5]u8 };
    const local = struct {
        fn firstRow(grid: anytype) [grid.rows[0].len]u8 {
            return grid.rows[0];
        }

        fn total(grid: *const Grid) usize {
            return comptime grid.rows.len + @field(grid, "spare").len;
        }
    };
    const grid = runtime(Grid, .{ .tag = 1, .rows = .{ .{ 1, 2, 3 }, .{ 4, 5, 6 } }, .spare = @splat(0) });
    try expectEqual([3]u8{ 1, 2, 3 }, local.firstRow(grid));
    try expectEqual(7, local.total(&grid));
}
