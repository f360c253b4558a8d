//! Casts of pointers that are known at comptime, with run-time indices that cross rows and fields.

const Fields = extern struct { low: [2]u32, middle: u32, high: [3]u32 };

var grid: [3][2]u32 = .{ .{ 1, 2 }, .{ 3, 4 }, .{ 5, 6 } };
var fields: Fields = .{ .low = .{ 10, 20 }, .middle = 30, .high = .{ 40, 50, 60 } };
var rows: [2][2]u32 = .{ .{ 7, 8 }, .{ 9, 11 } };
var stored: []u32 = @as(*[4]u32, @ptrCast(&rows));
const table: [2][3]u16 = .{ .{ 100, 200, 300 }, .{ 400, 500, 600 } };

pub fn eval(x: u32) u32 {
    // This use comes before the cast, and so lowers the global first.
    grid[x % 3][1] +%= x;
    const cells: *[6]u32 = @ptrCast(&grid);
    const words: [*]u32 = @ptrCast(&fields.low);
    const entries: *const [6]u16 = @ptrCast(&table);
    cells[x % 6] *%= 3;
    words[x % 5] ^= cells[x / 2 % 6];
    stored[x % 4] +%= entries[x % 6];

    const only_row: *[1][2]u32 = &rows[1];
    const widened: u64 = @truncate(x);
    var sum = only_row[0][x % 2] +% @as(u32, @intCast(widened >> 3));
    for (grid ++ rows ++ .{fields.low}) |row| sum = sum *% 31 +% row[0] *% 7 +% row[1];
    return sum +% fields.middle *% 5 +% fields.high[0] *% 3 +% fields.high[1];
}
