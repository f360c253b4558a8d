//! Assembly without instructions, as an optimisation barrier.

const expectEqual = @import("std").testing.expectEqual;
const runtime = @import("support.zig").runtime;

test "a barrier changes nothing that it is given" {
    var items = [_]u32{ 1, 2, runtime(u32, 3) };
    const pointer = &items[runtime(u8, 1)];
    asm volatile (""
        :
        : [number] "r" (items[2]),
          [pointer] "m" (pointer),
          [slice] "m" (items[0..runtime(u8, 2)]),
        : .{ .memory = true });
    pointer.* += 5;
    try expectEqual(.{ 1, 7, 3 }, items);
}

test "a value passes through a barrier" {
    var count: u32 = 41;
    asm volatile (""
        : [count] "+r" (count),
    );
    const copy = asm (""
        : [copy] "=r" (-> u32),
        : [original] "0" (count + 1),
    );
    try expectEqual(42, copy);
}

test "a barrier takes what nothing has written" {
    asm volatile (""
        :
        : [number] "m" (@as(u32, undefined)),
          [pair] "m" (@as(struct { x: u32, y: u8 }, undefined)),
    );
    try expectEqual(3, runtime(u32, 3));
}
