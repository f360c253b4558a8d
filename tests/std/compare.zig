//! Runs on the CPU under Zig, and compares the embedded library (`ours`) with Zig's own (`std`).

const ours = @import("ours");
const std = @import("std");

const same = @import("expect.zig").same;
const expectSameText = @import("expect.zig").expectSameText;

test {
    _ = @import("checked.zig");
    _ = @import("enums.zig");
    _ = @import("slices.zig");
    _ = @import("types.zig");
}

fn samples(comptime T: type) [30]T {
    const positive = [_]T{ 0, 1e-30, 1e-6, 0.01, 0.3, 0.49, 0.75, 1, 1.5, 2, 3, 10.25, 80, 1e20 };
    var all: [28]T = positive ++ positive;
    for (all[14..]) |*x| x.* = -x.*;
    return all ++ [_]T{ std.math.inf(T), std.math.nan(T) };
}

fn expectClose(comptime name: []const u8, arguments: anytype, expected: anytype, actual: @TypeOf(expected), units: @TypeOf(expected)) !void {
    const T = @TypeOf(expected);
    if (std.math.isNan(expected) and std.math.isNan(actual)) return;
    if (std.math.signbit(expected) == std.math.signbit(actual) and std.math.approxEqRel(T, expected, actual, units * std.math.floatEps(T))) return;
    std.debug.print("{s}{any} is {e}, not {e}\n", .{ name, arguments, actual, expected });
    return error.TestUnexpectedResult;
}

test "elementary functions" {
    @setEvalBranchQuota(100_000);
    inline for (.{ f32, f64 }) |T| for (samples(T)) |x| {
        inline for (.{ "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "expm1", "log1p", "cbrt" }) |name| {
            // Zig's acosh gives a number for some arguments below its domain.
            const expected = if (std.mem.eql(u8, name, "acosh") and x < 1) std.math.nan(T) else @field(std.math, name)(x);
            try expectClose(name, .{x}, expected, @field(ours.math, name)(x), 4);
        }
        for (samples(T)) |y| {
            try expectClose("atan2", .{ x, y }, std.math.atan2(x, y), ours.math.atan2(x, y), 4);
            try expectClose("hypot", .{ x, y }, std.math.hypot(x, y), ours.math.hypot(x, y), 2);
            const power = std.math.pow(T, x, y);
            if (power == 0 or !std.math.isFinite(power) or std.math.isNormal(power)) try expectClose("pow", .{ x, y }, power, ours.math.pow(T, x, y), 600);
        }
    };
    try std.testing.expectEqual(@Vector(2, f32){ 2, -3 }, ours.math.cbrt(@Vector(2, f32){ 8, -27 }));
}

test "the parts of floats" {
    @setEvalBranchQuota(100_000);
    inline for (.{ f16, f32, f64, f80, f128 }) |T| {
        inline for (.{ "floatMin", "floatMax", "floatTrueMin", "floatEps", "inf", "nan", "snan" }) |name| {
            const Bits = @Int(.unsigned, @bitSizeOf(T));
            try std.testing.expectEqual(@as(Bits, @bitCast(@field(std.math, name)(T))), @as(Bits, @bitCast(@field(ours.math, name)(T))));
        }
        const values = [_]T{ 0, -0.0, 1, -1.5, 1000, std.math.floatTrueMin(T), std.math.floatMin(T), std.math.floatMax(T), -std.math.inf(T) };
        for (values) |x| {
            inline for (.{ "isNan", "isInf", "isFinite", "isNormal", "isNegativeZero", "isNegativeInf", "signbit", "ilogb", "sign" }) |name| try same("math", name, .{x});
            if (std.math.isFinite(x)) try same("math", "frexp", .{x});
            for ([_]i32{ -20, -1, 0, 3, 100_000 }) |n| if (x != 0) try same("math", "ldexp", .{ x, n });
            for (values) |y| try same("math", "nextAfter", .{ T, x, y });
            try same("math", "lossyCast", .{ i8, x });
        }
    }
}

test "integers" {
    for ([_]i8{ -128, -77, -8, -1, 0, 1, 2, 3, 7, 8, 64, 127 }) |a| {
        inline for (.{ "negate", "negateCast", "sign" }) |name| try same("math", name, .{a});
        inline for (.{ "cast", "lossyCast" }) |name| try same("math", name, .{ u3, a });
        for ([_]i8{ -128, -9, -1, 0, 1, 2, 5, 8, 127 }) |b| {
            inline for (.{ "add", "sub", "mul", "divTrunc", "divFloor", "divCeil", "divExact", "mod", "rem", "mulWide", "shl", "shr", "powi" }) |name| {
                try same("math", name, .{ i8, a, b });
            }
            inline for (.{ "rotl", "rotr", "shl", "shr" }) |name| try same("math", name, .{ u8, @as(u8, @bitCast(a)), @as(i32, b) });
            if (b > 0) try same("math", "wrap", .{ @as(i32, a), @as(i32, b) });
            try same("math", "order", .{ a, b });
        }
    }
    for ([_]u32{ 1, 2, 3, 99, 100, 4096, 1 << 31, 0xffff_ffff }) |x| {
        inline for (.{ "sqrt", "log2", "log10", "isPowerOfTwo" }) |name| try same("math", name, .{x});
        inline for (.{ "log2_int", "log2_int_ceil", "floorPowerOfTwo", "ceilPowerOfTwo", "ceilPowerOfTwoPromote" }) |name| try same("math", name, .{ u32, x });
        try same("math", "gcd", .{ x, @as(u32, 360) });
    }
    inline for (.{ u1, i1, u8, i33, u256 }) |T| {
        inline for (.{ "maxInt", "minInt", "Log2Int", "Log2IntCeil", "ByteAlignedInt" }) |name| try std.testing.expect(@field(std.math, name)(T) == @field(ours.math, name)(T));
        try std.testing.expect(ours.math.IntFittingRange(std.math.minInt(T), std.math.maxInt(T)) == T);
    }
}

const texts = [_][]const u8{ "", ",", "a", "ab", "AB", "a,b,,c,", ",,abab", "the quick brown fox jumps over the lazy dog" };

test "searching and comparing" {
    for (texts) |a| for (texts) |b| {
        inline for (.{ "eql", "order", "findDiff", "find", "findLast", "findAny", "findLastAny", "findNone", "findLastNone", "startsWith", "endsWith", "cut", "cutLast", "cutPrefix", "trim" }) |name| {
            try same("mem", name, .{ u8, a, b });
        }
        inline for (.{ "eqlIgnoreCase", "orderIgnoreCase", "findIgnoreCase", "startsWithIgnoreCase", "endsWithIgnoreCase" }) |name| try same("ascii", name, .{ a, b });
        if (b.len == 0) continue;
        try same("mem", "count", .{ u8, a, b });
        inline for (.{ "min", "max", "findMin", "findMinMax" }) |name| try same("mem", name, .{ u8, b });
        inline for (.{ "tokenizeAny", "tokenizeSequence", "splitAny", "splitSequence", "splitBackwardsAny", "splitBackwardsSequence" }) |name| {
            try expectSameItems(@field(std.mem, name)(u8, a, b), @field(ours.mem, name)(u8, a, b));
        }
        try expectSameItems(std.mem.window(u8, a, b.len, 2), ours.mem.window(u8, a, b.len, 2));
    };
    for (0..256) |c| inline for (.{ "isAlphanumeric", "isControl", "isHex", "isPrint", "isPunctuation", "isWhitespace", "toLower", "toUpper" }) |name| {
        try same("ascii", name, .{@as(u8, @intCast(c))});
    };
}

fn expectSameItems(expected: anytype, actual: anytype) !void {
    var theirs, var mine = .{ expected, actual };
    while (theirs.next()) |item| try expectSameText(item, mine.next() orelse return error.TestUnexpectedResult);
    try std.testing.expect(mine.next() == null);
}

test "bytes, sentinels and zeroes" {
    const bytes: [8]u8 align(4) = .{ 1, 2, 3, 4, 5, 6, 7, 0x88 };
    const text: [*:0]const u8 = "one,two";
    const Mixed = struct { a: ?u8, b: [2]f32, c: []const u8, d: struct { e: bool, f: u8 = 7 }, g: i32 = 5 };
    try same("mem", "readInt", .{ i64, &bytes, .big });
    try same("mem", "readVarInt", .{ u32, bytes[0..3], .little });
    try same("mem", "toBytes", .{@as(f32, 1.5)});
    try same("mem", "bytesToValue", .{ u32, bytes[4..] });
    try same("mem", "bytesAsSlice", .{ u16, &bytes });
    try same("mem", "sliceAsBytes", .{@as([]const u16, &.{ 1, 2 })});
    try same("mem", "span", .{text});
    try same("mem", "sliceTo", .{ text, ',' });
    try same("mem", "sliceTo", .{ &bytes, 9 });
    try same("mem", "zeroes", .{Mixed});
    try same("mem", "zeroInit", .{ Mixed, .{ .a = 3 } });
    try same("mem", "alignForward", .{ u32, 13, 8 });
    try std.testing.expect(@TypeOf(std.mem.span(text)) == @TypeOf(ours.mem.span(text)));
}

test "sorting" {
    var generator = std.Random.DefaultPrng.init(1);
    for (0..40) |length| inline for (.{ "insertion", "heap" }) |name| {
        var expected: [40]u8 = undefined;
        generator.random().bytes(&expected);
        var actual = expected;
        std.mem.sort(u8, expected[0..length], {}, std.sort.desc(u8));
        @field(ours.sort, name)(u8, actual[0..length], {}, ours.sort.desc(u8));
        std.mem.rotate(u8, expected[0..length], length / 3);
        ours.mem.rotate(u8, actual[0..length], length / 3);
        try std.testing.expectEqual(expected, actual);
    };
    const orders = struct {
        fn theirs(key: usize, item: u8) std.math.Order {
            return std.math.order(key, item);
        }
        fn mine(key: usize, item: u8) ours.math.Order {
            return ours.math.order(key, item);
        }
    };
    for (0..10) |key| try expectSameText(std.sort.equalRange(u8, &.{ 1, 3, 3, 8 }, key, orders.theirs), ours.sort.equalRange(u8, &.{ 1, 3, 3, 8 }, key, orders.mine));
}

test "hashes" {
    for (texts) |text| {
        inline for (.{ "Adler32", "Crc32", "Fnv1a_32", "Fnv1a_64", "Fnv1a_128", "Murmur2_32", "Murmur3_32" }) |name| {
            try std.testing.expectEqual(@field(std.hash, name).hash(text), @field(ours.hash, name).hash(text));
        }
        try std.testing.expectEqual(std.hash.XxHash32.hash(7, text), ours.hash.XxHash32.hash(7, text));
    }
    try std.testing.expectEqual(std.hash.Murmur3_32.hashUint64(1 << 40 | 9), ours.hash.Murmur3_32.hashUint64(1 << 40 | 9));
}

test "vectors" {
    const v: @Vector(6, i32) = .{ 3, -1, 4, 1, -5, 4 };
    try same("simd", "repeat", .{ 9, v });
    try same("simd", "join", .{ v, v });
    try same("simd", "interlace", .{.{ v, -v }});
    try same("simd", "deinterlace", .{ 2, v });
    try same("simd", "reverseOrder", .{v});
    inline for (.{ "shiftElementsLeft", "shiftElementsRight" }) |name| try same("simd", name, .{ v, 2, 9 });
    inline for (.{ "rotateElementsLeft", "rotateElementsRight", "firstIndexOfValue", "lastIndexOfValue", "countElementsWithValue" }) |name| try same("simd", name, .{ v, 4 });
    inline for (.{ 1, 2, -1 }) |hop| try same("simd", "prefixScan", .{ .Add, hop, v });
    try std.testing.expectEqual(std.simd.iota(f32, 3), ours.simd.iota(f32, 3));
}

const Sparse = enum(i8) { high = 90, low = -3, middle = 4 };

test "reflection" {
    const Shape = union(enum) { none, size: ?[2]u8 };
    const shapes = [_]Shape{ .none, .{ .size = null }, .{ .size = .{ 1, 2 } }, .{ .size = .{ 1, 3 } } };
    for (shapes) |a| for (shapes) |b| try same("meta", "eql", .{ a, b });
    try same("meta", "stringToEnum", .{ Sparse, "low" });
    try same("meta", "tags", .{Sparse});
    try same("enums", "fromInt", .{ Sparse, 4 });
    try expectSameText(std.meta.tags(std.meta.FieldEnum(Sparse)), ours.meta.tags(ours.meta.FieldEnum(Sparse)));
    try std.testing.expect(ours.meta.FieldEnum(Shape) == std.meta.Tag(Shape));
    try std.testing.expect(ours.meta.ArgsTuple(fn (u8, f32) void) == std.meta.ArgsTuple(fn (u8, f32) void));
}

fn exerciseCollections(comptime library: type, log: *std.Io.Writer) !void {
    inline for (.{ 5, 64, 150 }) |size| {
        var set: library.bit_set.Static(size) = .empty;
        set.setRangeValue(.{ .start = 1, .end = size - 1 }, true);
        set.toggle(2);
        var gaps = set.iterator(.{ .kind = .unset, .direction = .reverse });
        while (gaps.next()) |index| try log.print("{} ", .{index});
        try log.print("{} {any} {}\n", .{ set.complement().count(), set.findLastSet(), set.subsetOf(.full) });
    }
    var keys = library.EnumSet(Sparse).init(.{ .middle = true }).complement().iterator();
    while (keys.next()) |key| try log.print("{t} ", .{key});
    var map = library.EnumMap(Sparse, u8).init(.{ .low = 2 });
    try log.print("{any} {any} {any}\n", .{ library.EnumArray(Sparse, u8).initDefault(1, .{ .high = 2 }).values, map.fetchPut(.low, 3), map.get(.high) });
    var buffer: [6]u8 = undefined;
    var list: library.ArrayList(u8) = .initBuffer(&buffer);
    try list.appendSliceBounded("abcd");
    try list.insertBounded(1, 'x');
    try list.replaceRangeBounded(2, 1, "yz");
    try log.print("{any} {c} {c} {any} ", .{ list.appendBounded('!'), list.orderedRemove(0), list.swapRemove(0), list.pop() });
    try log.writeAll(list.items);
}

test "collections" {
    var buffers: [2][1024]u8 = undefined;
    var expected, var actual = [_]std.Io.Writer{ .fixed(&buffers[0]), .fixed(&buffers[1]) };
    try exerciseCollections(std, &expected);
    try exerciseCollections(ours, &actual);
    try std.testing.expectEqualStrings(expected.buffered(), actual.buffered());
}

test "text" {
    @setEvalBranchQuota(1_000_000);
    for ([_][]const u8{ "", "-", "+7", "-0", "-128", "128", "0x1_f", "0b2", "_1", "1__2", "0x" }) |text| {
        inline for (.{ i8, u3, u32 }) |T| try same("fmt", "parseInt", .{ T, text, 0 });
    }
    inline for (.{
        .{ "{{{d}}} {s} {c} {x} {X:0>4} {b:<6}| {d:4}", .{ -12, "text", 'c', 255, 171, 5, @as(i32, 3) } },
        .{ "{} {} {t} {any} {?d} {} {any}", .{ true, u8, Sparse.low, [_]u8{ 1, 2 }, @as(?u8, null), error.Bad, .{ .a = 1, .b = Sparse.high } } },
        .{ "{1s} {0d:^5}", .{ 1, "two" } },
        .{ "{d} {d} {d:.2} {e} {e:.1} {} {d}", .{ 0.1, @as(f32, 0.3), 2.675, @as(f64, 1234.5), @as(f32, 9.99), @as(f32, 1e10), @as(f64, -0.0) } },
    }) |case| try std.testing.expectEqualStrings(std.fmt.comptimePrint(case[0], case[1]), ours.fmt.comptimePrint(case[0], case[1]));
}
