//! Prints a float at comptime, with the fewest digits that identify it. Unbounded integers make that exact.

const float = @import("../math/float.zig");
const integer = @import("print.zig").integer;
const math = @import("../math.zig");

/// `digits` times ten to the power of `exponent`.
const Decimal = struct { digits: comptime_int, exponent: comptime_int };

pub fn print(comptime value: anytype, comptime is_scientific: bool, comptime precision: ?usize) []const u8 {
    const x: float.Stored(@TypeOf(value)) = value;
    const sign = if (math.signbit(x)) "-" else "";
    if (!math.isFinite(x)) return sign ++ if (math.isNan(x)) "nan" else "inf";
    var decimal: Decimal = if (x == 0) .{ .digits = 0, .exponent = 0 } else shortest(@abs(x));
    if (!is_scientific) return sign ++ positional(decimal, precision);
    var magnitude = decimal.exponent + @as(comptime_int, integer(decimal.digits, 'd').len) - 1;
    decimal.exponent -= magnitude;
    // Rounding 9.99 gives 10.0.
    if (positional(decimal, precision)[0] == '1' and integer(decimal.digits, 'd')[0] == '9') {
        decimal.exponent -= 1;
        magnitude += 1;
    }
    return sign ++ positional(decimal, precision) ++ "e" ++ integer(magnitude, 'd');
}

fn positional(comptime decimal: Decimal, comptime precision: ?usize) []const u8 {
    const places: comptime_int = precision orelse @max(-decimal.exponent, 0);
    const divisor = powerOfTen(-decimal.exponent - places);
    const scaled = (decimal.digits * powerOfTen(decimal.exponent + places) + divisor / 2) / divisor;
    const whole = integer(scaled / powerOfTen(places), 'd');
    return if (places == 0) whole else whole ++ "." ++ integer(scaled % powerOfTen(places) + powerOfTen(places), 'd')[1..];
}

/// 1 for a negative exponent.
fn powerOfTen(comptime exponent: comptime_int) comptime_int {
    return math.pow(comptime_int, 10, @max(exponent, 0));
}

fn shortest(comptime x: anytype) Decimal {
    const T = @TypeOf(x);
    const parts = math.frexp(x);
    // x is `mantissa` units of two to the power of `unit`.
    const unit: comptime_int = @max(@as(comptime_int, parts.exponent) - 1, float.floatExponentMin(T)) - float.floatFractionalBits(T);
    const mantissa: comptime_int = @as(u128, @intFromFloat(math.ldexp(@as(f128, x), -unit)));
    const gap_below = if (parts.significand == 0.5 and x > float.floatMin(T)) 1 else 2;
    var exponent = @divFloor(@as(comptime_int, parts.exponent) * 30103, 100_000) + 1;
    while (true) : (exponent -= 1) {
        // Everything is compared as integers, in a unit that divides a quarter of the gap between floats.
        const quarter = (1 << @max(unit - 2, 0)) * powerOfTen(-exponent);
        const step = (1 << @max(2 - unit, 0)) * powerOfTen(exponent);
        const digits = (4 * mantissa * quarter + step / 2) / step;
        const error_size = digits * step - 4 * mantissa * quarter;
        const slack = (if (error_size < 0) gap_below else 2) * quarter;
        if (@abs(error_size) < slack or (@abs(error_size) == slack and mantissa % 2 == 0)) return .{ .digits = digits, .exponent = exponent };
    }
}
