//! Pointers that no inlining resolves: through calls, chosen at run time, stored, compared and cast.

const Pair = extern struct { bytes: [2]u8, half: u16, wide: u64 align(4), float: f32 };
const Grid = struct { count: u8, rows: [3][4]u16, spare: [4]u16 };
const Slot = union(enum) { empty, number: u32, pointer: *u32, bytes: [5]u8 };

var first: u32 = 3;
var second: u32 = 4;
var table = [_]*u32{ &first, &second, &first };
const names = [_][]const u8{ "one", "three", "seventeen" };

noinline fn bump(items: []u16, step: u16) void {
    for (items) |*item| item.* = item.* *% 3 +% step;
}

noinline fn larger(a: *u32, b: *u32) *u32 {
    return if (a.* > b.*) a else b;
}

noinline fn update(slot: *Slot, x: u32) u32 {
    switch (slot.*) {
        .empty => slot.* = .{ .bytes = .{ 1, 2, 3, 4, @truncate(x) } },
        .number => |*number| number.* +%= x,
        .pointer => |pointer| pointer.* ^= x,
        .bytes => |*bytes| return bytes[x % 5],
    }
    return 1;
}

fn views(x: u32) u32 {
    var pair: Pair = .{ .bytes = .{ 1, 2 }, .half = 0x304, .wide = @as(u64, x) << 20, .float = 1.5 };
    const bytes: *[@sizeOf(Pair)]u8 = @ptrCast(&pair);
    bytes[x % 13] +%= 0x11;
    var square: [3][4]u32 = @splat(@splat(x));
    const flat: [*]u32 = @ptrCast(&square);
    flat[x % 12] = 7;
    const halves: [*]u16 = @ptrCast(&square);
    halves[x % 24] +%= 9;
    return pair.half +% pair.bytes[1] +% @as(u32, @truncate(pair.wide >> 16)) +% @as(u32, @bitCast(pair.float)) +%
        square[x % 12 / 4][x % 4] +% square[x % 24 / 8][x % 8 / 2];
}

pub fn eval(x: u32) u32 {
    var grid: Grid = .{ .count = 2, .rows = @splat(.{ 1, 2, 3, @truncate(x) }), .spare = .{ 5, 6, 7, 8 } };
    bump(grid.rows[x % 3][1..], 5);
    bump(grid.spare[0..grid.count], @truncate(x));
    var hash: u32 = views(x);
    for (grid.rows) |row| for (row, grid.spare) |a, b| {
        hash = hash *% 7 +% a +% b;
    };

    var local: u32 = x % 7;
    table[x % 3] = &local;
    larger(table[0], table[1]).* += 10;
    var slots = [_]Slot{ .empty, .{ .number = 9 }, .{ .pointer = table[2] } };
    for (0..5) |i| hash = hash *% 3 +% update(&slots[(x +% @as(u32, @intCast(i))) % 3], x);
    hash +%= slots[1].number +% @intFromBool(table[0] == table[2]);

    var rest = names[x % 3];
    while (rest.len > 1) : (rest = rest[2..]) hash = hash *% 5 +% rest[0];
    return hash +% first *% 3 +% second *% 5 +% local;
}
