//! Powers, roots and logarithms, of floats and of integers.

const classify = @import("classify.zig");
const elementary = @import("elementary.zig");
const math = @import("../math.zig");

pub fn pow(comptime T: type, x: T, y: T) T {
    if (@typeInfo(T) == .int or T == comptime_int) return powi(T, x, y) catch unreachable;
    return elementary.binary(.pow, portablePow, T, x, y);
}

fn portablePow(comptime T: type, x: T, y: T) T {
    const is_whole = y == @trunc(y);
    // Multiplying keeps small powers exact.
    if (is_whole and @abs(y) <= 64) {
        var product: T = 1;
        var square = x;
        var count: u32 = @intFromFloat(@abs(y));
        while (count != 0) : (count >>= 1) {
            if (count & 1 != 0) product *= square;
            square *= square;
        }
        return if (y < 0) 1 / product else product;
    }
    if (x == 1 or (x == -1 and classify.isInf(y))) return 1;
    if (x < 0 and !is_whole and !classify.isInf(x)) return math.nan(T);
    const size = @exp2(y * @log2(@abs(x)));
    return if (is_whole and y * 0.5 != @trunc(y * 0.5)) classify.copysign(size, x) else size;
}

pub fn powi(comptime T: type, x: T, y: T) error{ Overflow, Underflow }!T {
    if (y == 0) return math.cast(T, 1) orelse error.Overflow;
    if (x == 0) return if (y > 0) 0 else error.Overflow;
    if (x == 1 or x == -1) return if (@rem(y, 2) != 0) x else math.cast(T, 1) orelse error.Overflow;
    if (y < 0) return error.Underflow;
    var product = x;
    var square = x;
    var count = y - 1;
    while (count != 0) {
        if (@rem(count, 2) != 0) product = try math.mul(T, product, square);
        count = @divTrunc(count, 2);
        if (count != 0) square = try math.mul(T, square, square);
    }
    return product;
}

/// The type of a square root.
pub fn Sqrt(comptime T: type) type {
    return if (@typeInfo(T) == .int) @Int(.unsigned, (@typeInfo(T).int.bits + 1) / 2) else T;
}

/// For an integer, rounded down.
pub fn sqrt(x: anytype) Sqrt(@TypeOf(x)) {
    const T = @TypeOf(x);
    if (T == comptime_int) return sqrt(@as(math.IntFittingRange(0, x), x));
    if (@typeInfo(T) != .int) return @sqrt(x);
    if (@typeInfo(T).int.signedness == .signed) @compileError("the square root of an integer needs an unsigned type");
    if (@bitSizeOf(T) == 0) return 0;
    var root: Sqrt(T) = 0;
    var bit: Sqrt(T) = 1 << (@bitSizeOf(Sqrt(T)) - 1);
    while (bit != 0) : (bit = math.shr(Sqrt(T), bit, 1)) {
        if (math.mulWide(Sqrt(T), root | bit, root | bit) <= x) root |= bit;
    }
    return root;
}

pub fn cbrt(x: anytype) @TypeOf(x) {
    return elementary.unary(.cbrt, portableCbrt, x);
}

fn portableCbrt(comptime T: type, x: T) T {
    if (x == 0 or !classify.isFinite(x)) return x;
    const guess = classify.copysign(@exp2(@log2(@abs(x)) / 3), x);
    return guess + (x / (guess * guess) - guess) / 3;
}

/// `@sqrt(x * x + y * y)`, without overflow in between.
pub fn hypot(x: anytype, y: anytype) @TypeOf(x, y) {
    return elementary.binary(.hypot, portableHypot, @TypeOf(x, y), x, y);
}

fn portableHypot(comptime T: type, x: T, y: T) T {
    if (classify.isInf(x) or classify.isInf(y)) return math.inf(T);
    // Scaling by a power of two is exact.
    const large: T = 1 << (math.floatExponentMax(T) / 2 - 3);
    const scale: T = comptime large * (1 << (math.floatFractionalBits(T) + 6));
    const size = @max(@abs(x), @abs(y));
    const factor: T = if (size > large) 1 / scale else if (size < 1 / large) scale else 1;
    return @sqrt((x * factor) * (x * factor) + (y * factor) * (y * factor)) / factor;
}

/// For integers, rounded down.
pub fn log(comptime T: type, base: T, x: T) T {
    if (@typeInfo(T) == .int or T == comptime_int) return log_int(T, base, x);
    return if (base == 10) @log10(x) else @log2(x) / @log2(base);
}

pub fn log2(x: anytype) @TypeOf(x) {
    return switch (@typeInfo(@TypeOf(x))) {
        .int, .comptime_int => math.log2_int(@TypeOf(x), x),
        else => @log2(x),
    };
}

pub fn log10(x: anytype) @TypeOf(x) {
    return switch (@typeInfo(@TypeOf(x))) {
        .int, .comptime_int => log10_int(x),
        else => @log10(x),
    };
}

pub fn log10_int(x: anytype) math.Log2Int(@TypeOf(x)) {
    return if (x < 10) 0 else log_int(@TypeOf(x), 10, x);
}

pub fn log_int(comptime T: type, base: T, x: T) math.Log2Int(T) {
    if (base < 2 or x < 1) unreachable;
    var count: math.Log2Int(T) = 0;
    var rest = x;
    while (rest >= base) : (count += 1) rest = @divTrunc(rest, base);
    return count;
}
