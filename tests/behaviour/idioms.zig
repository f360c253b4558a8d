//! Code that the optimiser rearranges, beside the cases in which it must not.

const std = @import("std");
const expectEqual = std.testing.expectEqual;
const runtime = @import("support.zig").runtime;

const Shape = union(enum) { dot, line: u32, box: struct { u32, u32 } };

fn classify(code: u32) error{ Empty, Huge }!Shape {
    if (code == 0) return error.Empty;
    if (code > 99) return error.Huge;
    if (code == 1) return .dot;
    return if (code < 10) .{ .line = code } else .{ .box = .{ code / 10, code % 10 } };
}

fn area(code: u32, failures: *u32) !u32 {
    errdefer failures.* += 1;
    return switch (try classify(code)) {
        .dot => 1,
        .line => |length| length,
        .box => |sides| sides[0] * sides[1],
    };
}

test "a union is built, returned and switched on" {
    var failures: u32 = 0;
    for ([_]u32{ 0, 1, 7, 34, 100 }, [_]u32{ 50, 1, 7, 12, 60 }) |code, expected| {
        try expectEqual(expected, area(runtime(u32, code), &failures) catch |failure| switch (failure) {
            error.Empty => @as(u32, 50),
            error.Huge => 60,
        });
    }
    try expectEqual(2, failures);
}

fn rootOf(square: u32, limit: u32) error{ Limit, Passed }!u32 {
    for (0..limit) |index| {
        if (index * index > square) return error.Passed;
        if (index * index == square) return @intCast(index);
    }
    return error.Limit;
}

test "each exit of a loop keeps its own result" {
    try expectEqual(7, rootOf(runtime(u32, 49), 8));
    try expectEqual(error.Limit, rootOf(runtime(u32, 49), 7));
    try expectEqual(error.Passed, rootOf(runtime(u32, 50), 9));
}

test "a copy keeps its value when the original changes" {
    var items = runtime([4]u32, .{ 1, 2, 3, 4 });
    items[runtime(usize, 0)] = 5;
    const before = items;
    for (0..4) |index| items[index] = before[3 - index];
    try expectEqual([4]u32{ 4, 3, 2, 5 }, items);

    const again = items;
    clear(&items);
    try expectEqual(3, again[runtime(usize, 1)]);
}

noinline fn clear(items: []u32) void {
    @memset(items, 0);
}

const Stack = struct { items: [4]u32 = @splat(0), len: u32 = 0 };
var lasting: Stack = .{ .items = .{ 9, 8, 7, 6 }, .len = 2 };

test "pointers choose among variables of one type" {
    var first: Stack = .{};
    var second: Stack = .{ .len = 1 };
    var order = [_]*Stack{ &first, &second, &lasting };
    for (1..runtime(usize, 6)) |step| {
        order[0].items[order[0].len] = @intCast(step);
        order[0].len += 1;
        const turned = [_]*Stack{ order[1], order[2], order[0] };
        order = turned;
    }
    try expectEqual([4]u32{ 1, 4, 0, 0 }, first.items);
    try expectEqual([4]u32{ 0, 2, 5, 0 }, second.items);
    try expectEqual([4]u32{ 9, 8, 3, 6 }, lasting.items);
}

test "a pointer to the end of one of two arrays steps back into it" {
    var low = runtime([4]u32, .{ 1, 2, 3, 4 });
    var high = runtime([4]u32, .{ 5, 6, 7, 8 });
    const start: [*]u32 = if (runtime(bool, true)) &low else &high;
    const end = runtime([*]u32, start + 4);
    try expectEqual(4, (end - runtime(usize, 1))[0]);
}

test "floored division by a power of two" {
    for ([_]i32{ -9, -8, -1, 0, 7, -2147483648 }, [_]i32{ 7, 0, 7, 0, 7, 0 }, [_]i32{ -2, -1, -1, 0, 0, -268435456 }) |number, rest, eighth| {
        try expectEqual(rest, @mod(runtime(i32, number), 8));
        try expectEqual(eighth, @divFloor(runtime(i32, number), 8));
    }
    try expectEqual(-1, @divFloor(runtime(i4, 3), -8));
}

test "wide products of short factors" {
    const factor: u512 = (1 << 511) - 12345;
    try expectEqual(factor *% 77, runtime(u512, factor) *% runtime(u32, 77));
    const half: u200 = (1 << 199) + 99;
    try expectEqual(factor *% half, @as(u512, runtime(u200, half)) *% runtime(u512, factor));
    try expectEqual(@as(u512, half) * half, @as(u512, runtime(u200, half)) * runtime(u200, half));
}

test "long arrays are cast to other items" {
    var words: [200]u32 = @splat(runtime(u32, 0x04030201));
    words[runtime(usize, 150)] = 0x08070605;
    const bytes: [800]u8 = @bitCast(words);
    words[150] = 0;
    try expectEqual(7, bytes[runtime(usize, 602)]);
    try expectEqual(2, bytes[1]);
    const pairs: [100]u64 = @bitCast(bytes);
    try expectEqual(0x0403020108070605, pairs[runtime(usize, 75)]);
}

fn band(key: i64) u32 {
    return switch (key) {
        -900...-800, 1 << 40 => 1,
        0...99, 200...299, 400...499, 600...699, 800...899, 1000...1099, 1200...1299, 1400...1499 => 2,
        100...150, 300...350, 500...550, 700...750, 900...950, 1100...1150, 1300...1350, 1500...1550 => 3,
        -5, 151 => 4,
        else => 5,
    };
}

test "a switch of many ranges" {
    inline for (.{ -901, -900, -800, -799, -5, -1, 0, 99, 100, 150, 151, 152, 899, 1550, 1551, 1 << 40 }) |key| {
        try expectEqual(comptime band(key), band(runtime(i64, key)));
    }
}
