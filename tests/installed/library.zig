//! Runs under `zig test`, and under `zspv test --std zig` on both APIs.

const std = @import("std");
const expectEqual = std.testing.expectEqual;
const allocator = std.testing.allocator;

fn runtime(value: anytype) @TypeOf(value) {
    var copy = value;
    return (&copy).*;
}

test "SHA-256" {
    var digest: [32]u8 = undefined;
    std.crypto.hash.sha2.Sha256.hash(&runtime([3]u8{ 'a', 'b', 'c' }), &digest, .{});
    try expectEqual(0xba7816bf8f01cfea, std.mem.readInt(u64, digest[0..8], .big));
}

test "a generator behind its interface gives what it gives directly" {
    var direct: std.Random.DefaultPrng = .init(runtime(@as(u64, 42)));
    var behind = direct;
    for (0..4) |_| try expectEqual(direct.next(), behind.random().int(u64));
}

test "a list grows" {
    var list: std.ArrayList(u32) = .empty;
    defer list.deinit(allocator);
    for (0..100) |index| try list.append(allocator, @intCast(index * index));
    try expectEqual(99 * 99, list.items[99]);
    try expectEqual(49, list.items[7]);
}

test "freed blocks are joined and used again" {
    for (0..8) |_| {
        const first = try allocator.alloc(u32, 6000);
        const second = try allocator.alloc(u32, 6000);
        const last = try allocator.create(u64);
        defer allocator.destroy(last);
        allocator.free(first);
        allocator.free(second);
        allocator.free(try allocator.alloc(u32, 12000));
    }
}

test "an allocation has its alignment" {
    const small = try std.heap.page_allocator.create(u8);
    defer std.heap.page_allocator.destroy(small);
    const aligned = try allocator.alignedAlloc(u8, .@"64", 10);
    defer allocator.free(aligned);
    try expectEqual(0, @intFromPtr(aligned.ptr) % 64);
}

test "text is formatted at run time" {
    var buffer: [16]u8 = undefined;
    var writer: std.Io.Writer = .fixed(&buffer);
    try writer.print("{d}:{x}", .{ runtime(@as(i32, -12)), runtime(@as(u8, 255)) });
    try std.testing.expectEqualStrings("-12:ff", writer.buffered());
}

test "expectEqual takes types and extern unions" {
    const Bits = extern union { signed: i32, unsigned: u32 };
    try expectEqual(u8, u8);
    try expectEqual(Bits{ .signed = -1 }, runtime(Bits{ .unsigned = 0xffff_ffff }));
}
