//! Exponentials and logarithms near their zeros, and the hyperbolic functions that are made from them.

const classify = @import("classify.zig");
const elementary = @import("elementary.zig");
const math = @import("../math.zig");
const copysign = classify.copysign;

/// `@exp(x) - 1`, precise near zero.
pub fn expm1(x: anytype) @TypeOf(x) {
    return elementary.unary(.expm1, portable.expm1, x);
}

/// `@log(1 + x)`, precise near zero.
pub fn log1p(x: anytype) @TypeOf(x) {
    return elementary.unary(.log1p, portable.log1p, x);
}

pub fn sinh(x: anytype) @TypeOf(x) {
    return elementary.unary(.sinh, portable.sinh, x);
}

pub fn cosh(x: anytype) @TypeOf(x) {
    return elementary.unary(.cosh, portable.cosh, x);
}

pub fn tanh(x: anytype) @TypeOf(x) {
    return elementary.unary(.tanh, portable.tanh, x);
}

pub fn asinh(x: anytype) @TypeOf(x) {
    return elementary.unary(.asinh, portable.asinh, x);
}

pub fn acosh(x: anytype) @TypeOf(x) {
    return elementary.unary(.acosh, portable.acosh, x);
}

pub fn atanh(x: anytype) @TypeOf(x) {
    return elementary.unary(.atanh, portable.atanh, x);
}

const portable = struct {
    /// Past this, adding 1 to a square changes nothing.
    fn huge(comptime T: type) T {
        return 1 << (math.floatFractionalBits(T) / 2 + 2);
    }

    fn expm1(comptime T: type, x: T) T {
        if (!(@abs(x) < 0.5)) return @exp(x) - 1;
        const terms = math.floatFractionalBits(T) / 5 + 5;
        var sum: T = 1;
        inline for (0..terms - 1) |step| sum = 1 + sum * x * (1.0 / @as(comptime_float, terms - step));
        return sum * x;
    }

    fn log1p(comptime T: type, x: T) T {
        if (!(x > -0.5 and x < 1)) return @log(1 + x);
        const s = x / (2 + x);
        return x * (2 / (2 + x)) * elementary.oddSeries(T, s * s);
    }

    /// `@exp(x) / 2`, which is finite for a little longer than `@exp(x)`.
    fn halfExp(comptime T: type, x: T) T {
        const root = @exp(x * 0.5);
        return root * 0.5 * root;
    }

    fn sinh(comptime T: type, x: T) T {
        if (@abs(x) > 44) return copysign(halfExp(T, @abs(x)), x);
        const t = portable.expm1(T, @abs(x));
        return copysign(0.5 * (t + t / (t + 1)), x);
    }

    fn cosh(comptime T: type, x: T) T {
        const half = halfExp(T, @abs(x));
        return half + 0.25 / half;
    }

    fn tanh(comptime T: type, x: T) T {
        const t = portable.expm1(T, -2 * @abs(x));
        return copysign(t / (t + 2), x);
    }

    fn asinh(comptime T: type, x: T) T {
        const a = @abs(x);
        return copysign(if (a > comptime huge(T)) @log(a) + math.ln2 else portable.log1p(T, a + a * a / (1 + @sqrt(1 + a * a))), x);
    }

    fn acosh(comptime T: type, x: T) T {
        if (!(x >= 1)) return math.nan(T);
        return if (x > comptime huge(T)) @log(x) + math.ln2 else portable.log1p(T, x - 1 + @sqrt((x - 1) * (x + 1)));
    }

    fn atanh(comptime T: type, x: T) T {
        const a = @abs(x);
        return if (a < 1) copysign(0.5 * portable.log1p(T, 2 * a / (1 - a)), x) else if (a == 1) copysign(math.inf(T), x) else math.nan(T);
    }
};
