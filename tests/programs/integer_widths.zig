//! Every integer operator, at widths on both sides of each register boundary.

fn Int(comptime signed: bool, comptime bits: u16) type {
    return @Int(if (signed) .signed else .unsigned, bits);
}

fn next(state: *u32) u32 {
    state.* = state.* *% 1664525 +% 1013904223;
    return state.* ^ state.* >> 15;
}

/// Often short or at a limit, since that is where carries and signs go wrong.
fn random(comptime T: type, state: *u32) T {
    const bits = @bitSizeOf(T);
    const U = Int(false, bits);
    var value: Int(false, bits + 32) = 0;
    for (0..(bits + 31) / 32) |_| value = value << 32 | next(state);
    const shortened = @as(U, @truncate(value)) >> @intCast(if (next(state) & 1 == 0) 0 else next(state) % bits);
    return @bitCast(if (next(state) & 3 == 0) ~shortened else shortened);
}

fn mix(hash: *u32, value: anytype) void {
    const bits = @bitSizeOf(@TypeOf(value));
    const unsigned: Int(false, bits) = @bitCast(value);
    inline for (0..(bits + 31) / 32) |limb| hash.* = hash.* *% 31 +% @as(u32, @truncate(@as(Int(false, bits + 32), unsigned) >> 32 * limb));
}

fn exercise(comptime T: type, seed: u32) u32 {
    const bits = @bitSizeOf(T);
    var state = seed +% bits;
    var hash: u32 = 0;
    const a = random(T, &state);
    const b = random(T, &state);
    const amount = next(&state) % bits;
    inline for (.{ a +% b, a -% b, a *% b, a +| b, a -| b, a *| b, ~a, a ^ b, @min(a, b), @max(a, b) }) |value| mix(&hash, value);
    inline for (.{ @addWithOverflow(a, b), @subWithOverflow(a, b), @mulWithOverflow(a, b) }) |pair| mix(&hash, pair[1]);
    inline for (.{ a << @intCast(amount), a >> @intCast(amount), a <<| amount, @abs(a), @bitReverse(a) }) |value| mix(&hash, value);
    inline for (.{ @clz(a), @ctz(a), @popCount(a), a < b, a >= b, a == b }) |value| mix(&hash, value);
    if (bits % 8 == 0) mix(&hash, @byteSwap(a));
    if (b != 0 and b != -1) {
        inline for (.{ @divTrunc(a, b), @divFloor(a, b), @rem(a, b), @mod(a, b) }) |value| mix(&hash, value);
    }
    mix(&hash, @as(Int(true, bits + 40), a));
    if (bits <= 100) {
        const float: f32 = @floatFromInt(a >> 2);
        mix(&hash, float);
        mix(&hash, @as(T, @trunc(float * 0.75)));
    }
    return hash;
}

pub fn eval(x: u32) u32 {
    var hash: u32 = 0;
    inline for (.{ u3, i5, u8, i16, u24, i31, u32, i32, i33, u48, i64, u64, u65, i100, u128, i300 }) |T| {
        hash = hash *% 33 +% exercise(T, x);
    }
    return hash;
}
