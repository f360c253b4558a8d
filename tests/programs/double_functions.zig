//! The `f64` functions that Vulkan lacks, to 36 bits, and rounding at its edge cases.

fn digits(value: f64) u32 {
    return @truncate(@as(u64, @bitCast(value)) +% 0x8000 >> 16);
}

pub fn eval(x: u32) u32 {
    const t = @as(f64, @floatFromInt(x % 4001)) / 64 - 31.3;
    const positive = @as(f64, @floatFromInt(x)) + 0.37;
    var hash: u32 = 0;
    inline for (.{ @sin(t), @cos(t), @tan(t), @exp(t), @exp2(t), @log(positive), @log2(positive), @log10(positive) }) |value| {
        hash = hash *% 31 +% digits(value);
    }
    const halves = @as(f32, @floatFromInt(x % 41)) * 0.5 - 10;
    const almost: f32 = if (x & 1 == 0) 0.49999997 else 8388609;
    return hash +% @as(u32, @bitCast(@round(halves))) *% 3 +% @as(u32, @bitCast(@round(almost)));
}
