//! Sorting, searching, maps and lane operations from std.

const std = @import("std");

const Side = enum(i8) { left = -4, middle = 1, right = 9 };

fn order(key: u8, item: u8) std.math.Order {
    return std.math.order(key, item);
}

pub fn eval(x: u32) u32 {
    var items = std.mem.toBytes(x) ++ std.mem.toBytes(x *% 2654435761);
    std.mem.sortUnstable(u8, &items, {}, std.sort.asc(u8));
    var sum: u32 = @intCast(std.sort.lowerBound(u8, &items, @as(u8, 100), order));
    sum +%= std.mem.readInt(u32, items[2..6], .big) +% std.math.sqrt(x) +% std.math.log10_int(x | 1);

    var map: std.EnumMap(Side, u32) = .init(.{ .left = 5 });
    map.put(std.enums.values(Side)[x % 3], x);
    var entries = map.iterator();
    while (entries.next()) |entry| sum = sum *% 3 +% entry.value.* +% @abs(@backingInt(entry.key));

    const lanes: @Vector(8, u32) = @as(@Vector(8, u8), items);
    const scanned = std.simd.prefixScan(.Add, 1, std.simd.rotateElementsLeft(lanes, 3));
    return sum +% @reduce(.Xor, scanned * std.simd.iota(u32, 8)) +% (std.simd.firstTrue(lanes > @as(@Vector(8, u32), @splat(50))) orelse 0);
}
