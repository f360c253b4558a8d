//! The inverse trigonometric functions, and angles.

const classify = @import("classify.zig");
const elementary = @import("elementary.zig");
const math = @import("../math.zig");

pub fn asin(x: anytype) @TypeOf(x) {
    return elementary.unary(.asin, portableAsin, x);
}

pub fn acos(x: anytype) @TypeOf(x) {
    return elementary.unary(.acos, portableAcos, x);
}

pub fn atan(x: anytype) @TypeOf(x) {
    return elementary.unary(.atan, portableAtan, x);
}

/// The angle of the point (x, y), in [-pi, pi].
pub fn atan2(y: anytype, x: anytype) @TypeOf(x, y) {
    return elementary.binary(.atan2, portableAtan2, @TypeOf(x, y), y, x);
}

fn portableAsin(comptime T: type, x: T) T {
    return if (@abs(x) <= 1) classify.copysign(angle(T, @abs(x), @sqrt((1 - x) * (1 + x))), x) else math.nan(T);
}

fn portableAcos(comptime T: type, x: T) T {
    return if (@abs(x) <= 1) portableAtan2(T, @sqrt((1 - x) * (1 + x)), x) else math.nan(T);
}

fn portableAtan(comptime T: type, x: T) T {
    return classify.copysign(angle(T, @abs(x), 1), x);
}

fn portableAtan2(comptime T: type, y: T, x: T) T {
    const acute = angle(T, @abs(y), @abs(x));
    return classify.copysign(if (classify.signbit(x)) math.pi - acute else acute, y);
}

/// The angle of a point in the first quadrant, from the series around the nearest multiple of pi/4.
fn angle(comptime T: type, y: T, x: T) T {
    const is_steep = y > x;
    const slope = if (y == 0 and x == 0) 0 else if (y == x) 1 else (if (is_steep) x else y) / (if (is_steep) y else x);
    const is_diagonal = slope > math.sqrt2 - 1.0;
    const t = if (is_diagonal) (slope - 1) / (slope + 1) else slope;
    const low = t * elementary.oddSeries(T, -t * t) + @as(T, if (is_diagonal) math.pi / 4.0 else 0);
    return if (is_steep) math.pi / 2.0 - low else low;
}
