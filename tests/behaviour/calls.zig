//! Calls through pointers that are known only at run time.

const std = @import("std");
const expect = std.testing.expect;
const expectEqual = std.testing.expectEqual;
const runtime = @import("support.zig").runtime;

const Step = *const fn (u32) u32;

fn double(x: u32) u32 {
    return 2 * x;
}

fn increment(x: u32) u32 {
    return x + 1;
}

fn square(x: u32) u32 {
    return x * x;
}

test "a table of functions" {
    const steps = [_]Step{ double, increment, square };
    var x: u32 = 3;
    for (0..runtime(usize, 4)) |index| x = steps[index % 3](x);
    try expectEqual(98, x);
}

var hook: ?Step = null;

fn hooked(x: u32) u32 {
    return (hook orelse return x)(x);
}

test "an optional function in a global" {
    try expectEqual(5, hooked(5));
    hook = runtime(Step, square);
    try expectEqual(25, hooked(5));
    try expect(hook == &square and hook != &double);
}

fn choose(is_double: bool) Step {
    return if (is_double) double else increment;
}

test "a function gives a function" {
    const chooser = runtime(*const fn (bool) Step, choose);
    try expectEqual(15, chooser(runtime(bool, false))(chooser(runtime(bool, true))(7)));
}

test "a function passes through an opaque pointer and a union" {
    const erased = runtime(*const anyopaque, &square);
    try expectEqual(16, @as(Step, @ptrCast(@alignCast(erased)))(4));
    const Action = union(enum) { add: u32, apply: Step };
    var x: u32 = 1;
    for (runtime([3]Action, .{ .{ .add = 2 }, .{ .apply = double }, .{ .apply = square } })) |action| switch (action) {
        .add => |amount| x += amount,
        .apply => |step| x = step(x),
    };
    try expectEqual(36, x);
}

const Sink = struct {
    context: *anyopaque,
    table: *const struct { put: *const fn (*anyopaque, []const u8) error{Full}!usize },
};

const Tally = struct {
    total: u32 = 0,

    fn put(context: *anyopaque, bytes: []const u8) error{Full}!usize {
        const tally: *Tally = @ptrCast(@alignCast(context));
        for (bytes) |byte| tally.total += byte;
        return bytes.len;
    }
};

const Store = struct {
    bytes: [4]u8 = @splat(0),
    used: usize = 0,

    fn put(context: *anyopaque, bytes: []const u8) error{Full}!usize {
        const store: *Store = @ptrCast(@alignCast(context));
        if (store.used + bytes.len > store.bytes.len) return error.Full;
        @memcpy(store.bytes[store.used..][0..bytes.len], bytes);
        store.used += bytes.len;
        return bytes.len;
    }
};

test "an interface with a context and errors" {
    var tally: Tally = .{};
    var store: Store = .{};
    const sinks = [_]Sink{
        .{ .context = &tally, .table = &.{ .put = Tally.put } },
        .{ .context = &store, .table = &.{ .put = Store.put } },
    };
    var taken: usize = 0;
    for (0..runtime(usize, 4)) |turn| {
        const sink = sinks[turn % 2];
        taken += sink.table.put(sink.context, &.{ 1, 2, 3 }) catch 100;
    }
    try expectEqual(109, taken);
    try expectEqual(12, tally.total);
    try expectEqual([_]u8{ 1, 2, 3, 0 }, store.bytes);
}

const Task = struct { run: *const fn (*Task) void };

fn Adder(comptime amount: u32) type {
    return struct {
        total: u32 = 0,
        task: Task = .{ .run = run },

        fn run(task: *Task) void {
            @as(*@This(), @fieldParentPtr("task", task)).total += amount;
        }
    };
}

test "an interface inside its object" {
    var ones: Adder(1) = .{};
    var tens: Adder(10) = .{};
    for (0..runtime(usize, 5)) |turn| {
        const task = if (turn < 2) &ones.task else &tens.task;
        task.run(task);
    }
    try expect(ones.total == 2 and tens.total == 30);
}

fn secondByte(store: *Store) *u8 {
    return &store.bytes[1];
}

test "a cast erases the types of a function's pointers" {
    const Erased = *const fn (*anyopaque) *anyopaque;
    const known: Erased = @ptrCast(&secondByte);
    var store: Store = .{};
    inline for (.{ known, runtime(Erased, known) }) |function| {
        try expect(@TypeOf(function(&store)) == *anyopaque);
        @as(*u8, @ptrCast(function(&store))).* += 4;
    }
    try expectEqual(8, store.bytes[1]);
}
