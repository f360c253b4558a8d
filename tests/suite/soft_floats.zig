// Each row has three operands and takes the results, all as bits. `Float` and `Other` are declared before this.

const gpu = @import("shader");

const Row = [3 + results]u128;

fn from(comptime T: type, bits: u128) T {
    return @bitCast(@as(@Int(.unsigned, @bitSizeOf(T)), @truncate(bits)));
}

fn fill(row: anytype) void {
    const a, const b, const c = .{ from(Float, row[0]), from(Float, row[1]), from(Float, row[2]) };
    const truths: @Vector(6, bool) = .{ a == b, a != b, a < b, a <= b, a > b, a >= b };
    const values = .{
        a + b,
        a - b,
        a * b,
        a / b,
        @rem(a, b),
        @mulAdd(Float, a, b, c),
        @min(a, b),
        @max(a, b),
        @floor(a),
        @ceil(a),
        @trunc(a),
        @round(a),
        @as(f16, @floatCast(a)),
        @as(f32, @floatCast(a)),
        @as(f64, @floatCast(a)),
        @as(Other, @floatCast(a)),
        @as(Float, from(f32, row[2] >> 32)),
        @as(Float, @floatFromInt(from(i128, row[2]))),
        @as(i128, if (@abs(a) < 0x1p127) @intFromFloat(a) else 0),
        truths,
    };
    inline for (values, 3..) |value, index| {
        row[index] = @as(@Int(.unsigned, @bitSizeOf(@TypeOf(value))), @bitCast(value));
    }
}

fn shader() callconv(.kernel) void {
    fill(&gpu.buffer(Row, "data", .{ .binding = 0 })[gpu.global_invocation_id[0]]);
}

fn kernel(data: [*]addrspace(.global) Row) callconv(.kernel) void {
    fill(&data[gpu.global_invocation_id[0]]);
}

comptime {
    @export(if (@import("builtin").os.tag == .opencl) &kernel else &shader, .{ .name = "main" });
}
