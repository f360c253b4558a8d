//! Result locations: which right sides are stored item by item, and which are computed first.

const expectEqual = @import("std").testing.expectEqual;
const both = @import("support.zig").both;
const runtime = @import("support.zig").runtime;

/// Assigning `.{ .low = span.high, .high = span.low }` in place gives 8 and 8, and swapping gives 8 and 3.
const Span = struct {
    low: u8,
    high: u8 = 6,

    fn fresh() Span {
        return .{ .low = runtime(u8, 3), .high = 8 };
    }

    fn reversed(span: *const Span) Span {
        return .{ .low = span.high, .high = span.low };
    }
};

const smeared: Span = .{ .low = 8, .high = 8 };
const swapped: Span = .{ .low = 8, .high = 3 };

test "a location reaches the literal in any branch" {
    try both(throughBranches);
}

fn throughBranches() anyerror!void {
    const yes = runtime(bool, true);
    var spans: [8]Span = @splat(.fresh());
    const a, const b, const c, const d = .{ &spans[0], &spans[1], &spans[2], &spans[3] };
    const e, const f, const g, const h = .{ &spans[4], &spans[5], &spans[6], &spans[7] };
    a.* = if (yes) (.{ .low = a.high, .high = a.low }) else swapped;
    b.* = switch (b.low) {
        3 => .{ .low = b.high, .high = b.low },
        else => swapped,
    };
    c.* = block: {
        if (!yes) break :block swapped;
        break :block .{ .low = c.high, .high = c.low };
    };
    d.* = while (yes) {
        break .{ .low = d.high, .high = d.low };
    } else swapped;
    e.* = for (0..e.low) |_| {} else .{ .low = e.high, .high = e.low };
    f.* = runtime(?Span, null) orelse .{ .low = f.high, .high = f.low };
    g.* = runtime(error{None}!Span, error.None) catch .{ .low = g.high, .high = g.low };
    h.* = runtime(?Span, smeared) orelse .{ .low = h.low, .high = h.low };
    for (spans) |span| try expectEqual(smeared, span);

    var nested: [2]Span = @splat(.fresh());
    nested = .{ if (yes) .{ .low = nested[0].high, .high = nested[0].low } else swapped, nested[0] };
    try expectEqual(smeared, nested[1]);
}

test "a typed literal and a call are computed first" {
    try both(computedFirst);
}

fn computedFirst() anyerror!void {
    var spans: [3]Span = @splat(.fresh());
    spans[0] = Span{ .low = spans[0].high, .high = spans[0].low };
    spans[1] = @as(Span, .{ .low = spans[1].high, .high = spans[1].low });
    spans[2] = spans[2].reversed();
    for (spans) |span| try expectEqual(swapped, span);
}

test "packed structs, vectors and arrays with sentinels are stored item by item" {
    try both(otherAggregates);
}

fn otherAggregates() anyerror!void {
    var bits: packed struct { flag: bool, inner: packed struct { a: u5, b: u5 } } = @bitCast(runtime(u11, 0b00111_00100_0));
    bits = .{ .flag = true, .inner = .{ .a = bits.inner.b + @intFromBool(bits.flag), .b = bits.inner.a } };
    try expectEqual(0b01000_01000_1, @as(u11, @bitCast(bits)));
    var lanes = runtime(@Vector(3, i32), .{ 4, 5, 6 });
    lanes = .{ lanes[2], lanes[0], lanes[1] };
    try expectEqual(18, @reduce(.Add, lanes));
    var text: [2:0]u8 = undefined;
    text = .{ runtime(u8, 'a'), text[0] + 1 };
    try expectEqual([3]u8{ 'a', 'b', 0 }, [3]u8{ text[0], text[1], text[2] });
}

const Shape = union(enum) { span: Span, flag: bool };

test "an optional, an error union and a union hold their payload before it is evaluated" {
    try both(selectedFirst);
}

fn selectedFirst() anyerror!void {
    var maybe = runtime(??Span, null);
    maybe = .{ .low = 2 + @as(u8, @intFromBool(maybe != null)), .high = maybe.?.?.low };
    try expectEqual(Span{ .low = 3, .high = 3 }, maybe.?.?);
    var outcome = runtime(error{None}!Span, error.None);
    outcome = .{ .low = 5, .high = (try outcome).low };
    try expectEqual(5, (try outcome).high);
    var shape = runtime(Shape, .{ .span = swapped });
    shape = .{ .flag = shape == .flag };
    try expectEqual(true, shape.flag);
    shape = .{ .span = .{ .high = 4, .low = shape.span.high } };
    try expectEqual(4, shape.span.low);
    shape = @unionInit(Shape, "flag", shape == .flag);
    try expectEqual(false, shape.flag);
}

test "a literal leaves the other bytes of an extern union" {
    var cell: struct { raw: extern union { words: [2]u32, half: u16 } } = .{ .raw = .{ .words = runtime([2]u32, .{ 0x11112222, 7 }) } };
    cell = .{ .raw = .{ .half = 0x3333 } };
    try expectEqual([2]u32{ 0x11113333, 7 }, cell.raw.words);
}

test "what is stored stays when an item jumps away" {
    try both(leftEarly);
}

fn leftEarly() anyerror!void {
    var span: ?Span = .fresh();
    block: {
        span = .{ .low = 1, .high = runtime(?u8, null) orelse break :block };
    }
    try expectEqual(1, span.?.low);
    try expectEqual(error.None, fill(&span, error.None));
    try expectEqual(2, span.?.low);
}

fn fill(span: *?Span, high: error{None}!u8) !void {
    span.* = .{ .low = 2, .high = try high };
}

test "a block with a literal stores before its deferred code runs, and any other block after" {
    try both(deferredCode);
}

fn deferredCode() anyerror!void {
    var span: Span = .fresh();
    span = block: {
        defer span.low += 1;
        if (span.low == 0) break :block .{ .low = 0 };
        break :block swapped;
    };
    try expectEqual(9, span.low);
    span = block: {
        defer span.low += 1;
        break :block swapped;
    };
    try expectEqual(8, span.low);
}

test "defaults are stored last, and a later item can overwrite an earlier one" {
    try both(defaultsAndOverwrites);
}

fn defaultsAndOverwrites() anyerror!void {
    var span: Span = .fresh();
    span = if (span.low == 3) .{ .low = span.high } else swapped;
    try expectEqual(Span{ .low = 8, .high = 6 }, span);
    var maybe: ?Span = span;
    maybe = .{ .low = 1, .high = bump(&maybe.?.low) };
    try expectEqual(Span{ .low = 2, .high = 2 }, maybe.?);
}

fn bump(count: *u8) u8 {
    count.* += 1;
    return count.*;
}

test "a destructured literal is stored item by item" {
    try both(destructured);
}

fn destructured() anyerror!void {
    var first, var second = runtime([2]u8, .{ 3, 8 });
    first, second = .{ second, first + 1 };
    try expectEqual(9, second);
    first, const seen, _ = if (second == 9) .{ 1, first, {} } else .{ 2, second, 0.5 };
    try expectEqual(1, seen);
    first, second = [2]u8{ second, first };
    try expectEqual(1, second);

    var direct: Span, var branching: Span = .{ .fresh(), .fresh() };
    direct, branching = .{
        .{ .low = direct.high, .high = direct.low },
        if (second == 1) .{ .low = branching.high, .high = branching.low } else smeared,
    };
    try expectEqual(smeared, direct);
    try expectEqual(swapped, branching);
}
