//! Each bit says that an identity between std.math's functions holds, on the device and at comptime.

const math = @import("std").math;

fn near(a: f32, b: f32) bool {
    return math.approxEqAbs(f32, a, b, 1e-3 * @max(1, @abs(b)));
}

fn identities(t: f32) u32 {
    const facts = [_]bool{
        near(@sin(math.asin(t)), t),
        near(@cos(math.acos(t)), t),
        near(@tan(math.atan(3 * t)), 3 * t),
        near(math.atan2(@sin(3 * t), @cos(3 * t)), 3 * t),
        near(math.asinh(math.sinh(4 * t)), 4 * t),
        near(math.acosh(math.cosh(t + 2)), t + 2),
        near(math.atanh(math.tanh(2 * t)), 2 * t),
        near(math.log1p(math.expm1(t * 1e-6)) * 1e6, t),
        near(math.cbrt(t * t * t), t),
        near(math.pow(f32, math.pow(f32, t + 2, 2.5), 0.4), t + 2),
        near(math.pow(f32, t - 2, 3), (t - 2) * (t - 2) * (t - 2)),
        near(math.hypot(3e30 * t, 4e30 * t) * 1e-30, 5 * @abs(t)),
        math.isNan(math.acos(t + 3)),
        math.ldexp(math.frexp(t).significand, math.frexp(t).exponent) == t,
        math.nextAfter(f32, t + 2, 9) > t + 2,
        math.lossyCast(u8, t * 1e9) == @as(u8, if (t > 0) 255 else 0),
        near(math.degreesToRadians(math.radiansToDegrees(t)), t),
    };
    var bits: u32 = 0;
    for (facts) |fact| bits = bits << 1 | @intFromBool(fact);
    return bits;
}

pub fn eval(x: u32) u32 {
    const at_comptime = comptime known: {
        @setEvalBranchQuota(100_000);
        break :known identities(-0.375);
    };
    return identities(@as(f32, @floatFromInt(x % 255)) / 128 - 127.5 / 128.0) +% at_comptime *% 0x1_0001;
}
