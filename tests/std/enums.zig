//! Enums as indices, and their collections, for each way in which an enum's integers can lie.

const ours = @import("ours");
const std = @import("std");

const same = @import("expect.zig").same;
const sameLog = @import("expect.zig").sameLog;

const Dense = enum { first, second, third };
const Runs = enum(i8) { first = 127, second = -128, third = 0, a = -1, b = 1, c = 126, d = -127, e = 50 };
const Filled = enum(u2) { first = 1, second = 3, third = 0, a = 2 };
const Wide = enum(u128) { first = 1 << 127, second = 3, third = (1 << 127) + 1 };
const Open = enum(i7) { first = 5, second = -64, third = 63, _ };
const kinds = .{ Dense, Runs, Filled, Wide, Open };

fn numberKeys(comptime library: type, comptime E: type, log: *std.Io.Writer) !void {
    const Indexer = library.enums.EnumIndexer(E);
    try log.print("{} keys\n", .{Indexer.count});
    if (Indexer.count != 0) for (0..Indexer.count) |index| {
        const key = Indexer.keyForIndex(index);
        try log.print("{} {} {?s}\n", .{ @backingInt(key), Indexer.indexOf(key), library.enums.tagName(E, key) });
    };
}

test "indices and names" {
    inline for (kinds ++ .{ enum {}, enum { only }, enum(u8) { only = 200 } }) |E| try sameLog(numberKeys, E);
}

// Zig's `indexOf` overflows for these.
test "the integers fill a signed tag" {
    const Indexer = ours.enums.EnumIndexer(enum(i2) { a = -2, b, c, d });
    for ([_]Indexer.Key{ .a, .b, .c, .d }, 0..) |key, index| {
        try std.testing.expectEqual(index, Indexer.indexOf(key));
        try std.testing.expectEqual(key, Indexer.keyForIndex(index));
    }
}

test "values and integers" {
    inline for (kinds) |E| {
        try same("enums", "values", .{E});
        for ([_]i16{ -129, -128, -65, -64, -2, 0, 2, 3, 50, 63, 64, 127, 128 }) |integer| try same("enums", "fromInt", .{ E, integer });
    }
}

fn logKeys(set: anytype, log: *std.Io.Writer) !void {
    var keys = set.iterator();
    while (keys.next()) |key| try log.print("{} ", .{key});
    try log.print("({})\n", .{set.count()});
}

fn useSets(comptime library: type, comptime E: type, log: *std.Io.Writer) !void {
    const Set = library.EnumSet(E);
    const sets = [_]Set{ .{}, .empty, .full, .initOne(.second), .initMany(&.{ .third, .first, .third }), .init(.{ .first = true, .second = true }) };
    for (sets) |set| {
        for (sets) |other| {
            inline for (.{ "eql", "subsetOf", "supersetOf" }) |name| try log.print("{} ", .{@field(Set, name)(set, other)});
            inline for (.{ "unionWith", "intersectWith", "xorWith", "differenceWith" }) |name| try logKeys(@field(Set, name)(set, other), log);
            inline for (.{ "setUnion", "setIntersection", "toggleSet" }) |name| {
                var changed = set;
                @field(Set, name)(&changed, other);
                try logKeys(changed, log);
            }
        }
        inline for (.{ "insert", "remove", "toggle" }) |name| {
            var changed = set;
            @field(Set, name)(&changed, .first);
            changed.setPresent(.third, changed.contains(.second));
            try logKeys(changed.complement(), log);
            changed.toggleAll();
            try logKeys(changed, log);
        }
    }
}

test "sets" {
    inline for (kinds) |E| try sameLog(useSets, E);
}

/// Also changes each value through the iterator's pointer, which the next visit shows.
fn logEntries(collection: anytype, log: *std.Io.Writer) !void {
    var entries = collection.iterator();
    while (entries.next()) |entry| {
        try log.print("{}={} ", .{ entry.key, entry.value.* });
        entry.value.* += 100;
    }
    try log.writeByte('\n');
}

fn useMaps(comptime library: type, comptime E: type, log: *std.Io.Writer) !void {
    const Map = library.EnumMap(E, u32);
    var maps = [_]Map{ .{}, .initFull(7), .init(.{ .first = 1, .second = null, .third = 3 }) };
    for (&maps) |*map| {
        try logEntries(map, log);
        if (map.getPtr(.first)) |value| value.* += 10;
        try log.print("{} {} {any} ", .{ map.count(), map.contains(.second), map.get(.first) });
        try log.print("{any} {any} ", .{ map.fetchPut(.second, 20), map.fetchRemove(.third) });
        try log.print("{} {any} ", .{ map.getAssertContains(.second), map.fetchRemove(.third) });
        map.remove(.first);
        map.put(.third, 30);
        try logEntries(map, log);
    }
}

test "maps" {
    inline for (kinds) |E| try sameLog(useMaps, E);
}

fn useArrays(comptime library: type, comptime E: type, log: *std.Io.Writer) !void {
    const Array = library.EnumArray(E, u32);
    var arrays = [_]Array{ .initFill(7), .initDefault(9, .{ .second = 2 }) };
    for (&arrays) |*array| {
        try logEntries(array, log);
        array.set(.first, array.get(.second) + 1);
        array.getPtr(.third).* += array.getPtrConst(.first).*;
        try logEntries(array, log);
    }
}

test "arrays" {
    inline for (.{ Dense, Runs, Filled, Wide }) |E| try sameLog(useArrays, E);
}

// Zig's `initDefault` does not compile for a non-exhaustive enum.
test "a value without a name has the default item" {
    const array = ours.EnumArray(Open, u8).initDefault(9, .{ .first = 1 });
    try std.testing.expectEqual([_]u8{ 1, 9, 9 }, [_]u8{ array.get(.first), array.get(.third), array.get(@fromBackingInt(6)) });
}

fn nameEveryItem(comptime library: type, comptime E: type, log: *std.Io.Writer) !void {
    var array = library.EnumArray(E, u32).init(.{ .first = 1, .second = 2, .third = 3 });
    try logEntries(&array, log);
    array = .initDefault(null, .{ .first = 4, .second = 5, .third = 6 });
    try logEntries(&array, log);
    var map = library.EnumMap(E, u32).initFullWith(.{ .first = 7, .second = 8, .third = 9 });
    try logEntries(&map, log);
    const optionals = library.EnumArray(E, ?u8).initDefault(@as(?u8, null), .{ .second = 2 });
    try log.print("{any}", .{optionals.values});
}

test "collections with an item for every name" {
    inline for (.{ Dense, Wide }) |E| try sameLog(nameEveryItem, E);
}
