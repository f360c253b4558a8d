//! Turns the value of each case into four floats, as `record.glsl` does for its twin.

const gpu = @import("shader");

/// The cases that each invocation has room for.
pub const capacity = 128;

pub fn record(results: anytype, invocation: u32, cases: anytype) void {
    @setEvalBranchQuota(100_000);
    inline for (cases, 0..) |case, index| results[invocation * capacity + index] = flatten(case);
}

/// A word becomes its bytes, so that a tolerance hides none of its bits.
fn flatten(value: anytype) gpu.Vec4 {
    const T = @TypeOf(value);
    if (T == u32) return @floatFromInt(gpu.UVec4{ value, value >> 8, value >> 16, value >> 24 } % @as(gpu.UVec4, @splat(256)));
    if (@typeInfo(T) == .array) return flatten(@as(@Vector(value.len, f32), value));
    if (@typeInfo(T) != .vector) return .{ float(value), 0, 0, 0 };
    var lanes: gpu.Vec4 = @splat(0);
    inline for (0..@typeInfo(T).vector.len) |lane| lanes[lane] = float(value[lane]);
    return lanes;
}

fn float(value: anytype) f32 {
    return switch (@typeInfo(@TypeOf(value))) {
        .bool => @intFromBool(value),
        .int => @floatFromInt(value),
        else => @floatCast(value),
    };
}
