//! The ranges of integer types, and conversions between them.

pub fn maxInt(comptime T: type) comptime_int {
    const info = @typeInfo(T).int;
    return (1 << (info.bits - @intFromBool(info.signedness == .signed))) - 1;
}

pub fn minInt(comptime T: type) comptime_int {
    return if (@typeInfo(T).int.signedness == .signed) -maxInt(T) - 1 else 0;
}

/// The type of a shift amount for `T`.
pub fn Log2Int(comptime T: type) type {
    return if (T == comptime_int) T else @Int(.unsigned, 16 - @clz(@typeInfo(T).int.bits -| 1));
}

/// The type that can count the bits of `T`.
pub fn Log2IntCeil(comptime T: type) type {
    return if (T == comptime_int) T else @Int(.unsigned, 16 - @clz(@typeInfo(T).int.bits));
}

/// The smallest integer type that holds both bounds.
pub fn IntFittingRange(comptime from: comptime_int, comptime to: comptime_int) type {
    if (from > to) @compileError("the range is empty");
    var bits: u16 = @intFromBool(from < 0);
    var rest = @max(to, -from - 1);
    while (rest >= 1 << 32) : (rest >>= 32) bits += 32;
    return @Int(if (from < 0) .signed else .unsigned, bits + 32 - @clz(@as(u32, rest)));
}

pub fn ByteAlignedInt(comptime T: type) type {
    return @Int(@typeInfo(T).int.signedness, (@typeInfo(T).int.bits + 7) / 8 * 8);
}

/// The type whose least value is lower.
pub fn Min(comptime A: type, comptime B: type) type {
    if (@typeInfo(A) != .int or @typeInfo(B) != .int) return @TypeOf(@as(A, 0) + @as(B, 0));
    if (minInt(A) == 0 and minInt(B) == 0) return if (maxInt(A) < maxInt(B)) A else B;
    return @TypeOf(@as(A, 0) + @as(B, 0));
}

/// `x` as a `T`, or null if it does not fit.
pub fn cast(comptime T: type, x: anytype) ?T {
    if (T == comptime_int) return x;
    return if (x < minInt(T) or x > maxInt(T)) null else @intCast(x);
}

/// The value of `T` that is closest to `value`. A float is truncated, and NaN gives 0.
pub fn lossyCast(comptime T: type, value: anytype) T {
    const V = @TypeOf(value);
    const is_from_float = @typeInfo(V) == .float or V == comptime_float;
    if (@typeInfo(T) == .float) return if (is_from_float) @floatCast(value) else @floatFromInt(value);
    if (!is_from_float) return if (value < minInt(T)) minInt(T) else if (value > maxInt(T)) maxInt(T) else @intCast(value);
    if (@import("classify.zig").isNan(value)) return 0;
    if (value >= @as(V, @floatFromInt(maxInt(T) + 1))) return maxInt(T);
    return if (value <= @as(V, @floatFromInt(minInt(T)))) minInt(T) else @intFromFloat(value);
}

pub fn negateCast(x: anytype) error{Overflow}!@Int(.signed, @bitSizeOf(@TypeOf(x))) {
    const bits = @bitSizeOf(@TypeOf(x));
    return cast(@Int(.signed, bits), -@as(@Int(.signed, bits + 1), x)) orelse error.Overflow;
}

/// Widens `n` by repeating its top bit.
pub fn signExtend(To: type, n: anytype) To {
    const signed: @Int(.signed, @bitSizeOf(@TypeOf(n))) = @bitCast(n);
    return @bitCast(@as(@Int(.signed, @bitSizeOf(To)), signed));
}

/// All ones or all zeros.
pub inline fn boolMask(comptime MaskInt: type, value: bool) MaskInt {
    return if (value) ~@as(MaskInt, 0) else 0;
}

pub fn comptimeMod(num: anytype, comptime denom: comptime_int) IntFittingRange(0, denom - 1) {
    return @intCast(@mod(num, denom));
}
