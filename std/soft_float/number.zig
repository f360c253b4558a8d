//! A float taken apart, with room for the bits that decide its rounding.

pub const Class = enum { zero, finite, infinite, nan };

/// A finite number is `significand * 2^exponent`, and the top bit of its significand is set. In other classes both are 0.
///
/// A result that is not exact has a *sticky* bit: a set bit that stands for all that was dropped. It rounds as the exact
/// result would, as long as that bit is at least two places below the last one that the format keeps.
pub fn Number(comptime Significand: type) type {
    return struct {
        class: Class,
        is_negative: bool = false,
        significand: Significand = 0,
        exponent: i32 = 0,

        pub const nan: @This() = .{ .class = .nan };

        /// `significand * 2^exponent`, for any significand.
        pub fn init(is_negative: bool, significand: Significand, exponent: i32) @This() {
            if (significand == 0) return .{ .class = .zero, .is_negative = is_negative };
            const zeros = @clz(significand);
            return .{
                .class = .finite,
                .is_negative = is_negative,
                .significand = significand << @intCast(zeros),
                .exponent = exponent - zeros,
            };
        }

        /// The leading 128 bits, of which the last is sticky.
        pub fn narrowed(number: @This()) Number(u128) {
            const dropped = @bitSizeOf(Significand) - 128;
            const rest: @Int(.unsigned, dropped) = @truncate(number.significand);
            const leading: u128 = @truncate(number.significand >> dropped);
            return number.rescaled(u128, leading | @intFromBool(rest != 0), dropped);
        }

        pub fn widened(number: @This()) Number(u256) {
            const added = 256 - @bitSizeOf(Significand);
            return number.rescaled(u256, @as(u256, number.significand) << added, -added);
        }

        fn rescaled(number: @This(), comptime Other: type, significand: Other, step: i32) Number(Other) {
            return .{
                .class = number.class,
                .is_negative = number.is_negative,
                .significand = significand,
                .exponent = if (number.class == .finite) number.exponent + step else 0,
            };
        }
    };
}

/// Shifts right by any amount that is not negative, and makes the last bit sticky.
pub fn shiftSticky(bits: anytype, amount: i32) @TypeOf(bits) {
    const count = @min(amount, @bitSizeOf(@TypeOf(bits)) - 1);
    return bits >> @intCast(count) | @intFromBool(@ctz(bits) < count);
}
