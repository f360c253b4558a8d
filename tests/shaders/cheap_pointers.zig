//! Everyday uses of pointers, none of which needs private memory.

const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{
    .name = "out",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } },
});

const Stack = struct {
    items: [16]u32 = undefined,
    len: usize = 0,

    fn push(stack: *Stack, item: u32) void {
        stack.items[stack.len] = item;
        stack.len += 1;
    }

    fn pop(stack: *Stack) ?u32 {
        if (stack.len == 0) return null;
        stack.len -= 1;
        return stack.items[stack.len];
    }
};

const Iterator = struct {
    rest: []const u32,

    fn next(iterator: *Iterator) ?*const u32 {
        if (iterator.rest.len == 0) return null;
        defer iterator.rest = iterator.rest[1..];
        return &iterator.rest[0];
    }
};

fn swap(a: *u32, b: *u32) void {
    const first = a.*;
    a.* = b.*;
    b.* = first;
}

fn sort(items: []u32) void {
    for (1..items.len) |end| {
        var i = end;
        while (i > 0 and items[i] < items[i - 1]) : (i -= 1) swap(&items[i], &items[i - 1]);
    }
}

export fn main() callconv(.kernel) void {
    var numbers = out.data;
    sort(numbers[0 .. 1 + out.data[0] % 16]);
    var stack: Stack = .{};
    var iterator: Iterator = .{ .rest = &numbers };
    while (iterator.next()) |item| stack.push(item.*);
    sort(stack.items[0..stack.len]);
    while (stack.pop()) |item| out.data[stack.len] = item;
}
