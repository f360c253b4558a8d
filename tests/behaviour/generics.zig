//! Comptime, generics, reflection and imported data.

const std = @import("std");
const expect = std.testing.expect;
const expectEqual = std.testing.expectEqual;
const runtime = @import("support.zig").runtime;

fn Box(comptime T: type, comptime size: usize) type {
    return struct { items: [size]T };
}

test "a type is its declaration and its captures" {
    try expect(Box(u8, 2) == Box(u8, 1 + 1));
    try expect(Box(u8, 2) != Box(u8, 3));
    try expect(std.mem.endsWith(u8, @typeName(Box(u8, 2)), "Box(u8,2)"));
}

test "comptime memory builds tables" {
    const squares = comptime table: {
        var items: [16]u32 = undefined;
        for (&items, 0..) |*item, index| item.* = index * index;
        break :table items;
    };
    try expectEqual(49, squares[runtime(usize, 7)]);
}

fn fibonacci(n: u32) u32 {
    return if (n < 2) n else fibonacci(n - 1) + fibonacci(n - 2);
}

test "comptime calls recurse" {
    try expectEqual(55, comptime fibonacci(10));
}

test "types are reflected and rebuilt" {
    const Original = struct { a: u8 = 3, b: bool };
    const info = @typeInfo(Original).@"struct";
    const Copy = @Struct(.auto, null, &.{ "a", "b" }, info.field_types[0..2], info.field_attrs[0..2]);
    var copy: Copy = .{ .b = true };
    @field(copy, "a") += runtime(u8, 1);
    try expectEqual(4, copy.a);
    try expect(@hasField(Copy, "b") and @FieldType(Copy, "b") == bool);

    const Tag = @Enum(u1, .exhaustive, &.{ "x", "y" }, &.{ 0, 1 });
    const Either = @Union(.auto, Tag, &.{ "x", "y" }, &.{ u8, void }, &@splat(.{}));
    try expect(runtime(Either, .y) == .y);
    try expect(@Pointer(.slice, .{ .@"const" = true }, @Int(.signed, 3), null) == []const i3);
    try expect(@Tuple(&.{ u8, bool }) == struct { u8, bool });
    try expect(@Fn(&.{u8}, &.{.{}}, void, .{}) == fn (u8) void);
}

test "peer types" {
    try expect(@TypeOf(@as(u8, 1), @as(i16, 1), 300) == i16);
    try expect(@TypeOf("a", "bc") == [:0]const u8);
    try expect(@TypeOf(null, error.A, @as(u8, 1)) == error{A}!?u8);
}

fn add(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
    return a + b;
}

test "calls by builtin" {
    try expectEqual(5, @call(.always_inline, add, .{ runtime(u8, 2), 3 }));
    try expectEqual(5, @call(.compile_time, add, .{ 2, 3 }));
}

test "files become data" {
    const Settings = struct { name: []const u8, sizes: []const u16, mode: enum { fast, exact }, scale: ?f32 };
    const settings: Settings = @import("settings.zon");
    try expectEqual(640, settings.sizes[runtime(usize, 0)]);
    try expect(settings.mode == .exact and settings.scale == -1.5);
    try expectEqual('.', @embedFile("settings.zon")[0]);
}

test "an inline call shows a known argument to the types after it" {
    const local = struct {
        fn widened(is_wide: bool, x: if (is_wide) u16 else u8) @TypeOf(x) {
            return x +% 200;
        }
    };
    try expectEqual(300, @call(.always_inline, local.widened, .{ true, 100 }));
    try expectEqual(44, @call(.always_inline, local.widened, .{ false, 100 }));
}

export fn add_to(total: *u32, term: u32) u32 {
    total.* += term;
    return total.* * 2;
}

test "an extern function is the one that the program exports" {
    const imported = struct {
        extern fn add_to(total: *u32, term: u32) u32;
    };
    // A declaration of another type does no harm until it is called.
    _ = struct {
        extern fn add_to() void;
    }.add_to;
    var total = runtime(u32, 5);
    try expectEqual(24, imported.add_to(&total, 7));
    try expectEqual(12, total);
}

fn isWide(comptime T: type) bool {
    return @sizeOf(T) > 2;
}

test "a function type need not say that a type is a comptime parameter" {
    const predicate: fn (type) bool = isWide;
    try expectEqual(true, predicate(u32));
    try expectEqual(false, predicate(u8));
}
