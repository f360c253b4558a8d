const gpu = @import("shader");

const words = gpu.buffer(u32, "words", .{ .binding = 0, .read_only = true });
const sums = gpu.buffer(i32, "sums", .{ .binding = 1 });

export fn main() callconv(gpu.compute(1, 1, 1)) void {
    const left: @Vector(4, u8), const right: @Vector(4, u8) = .{ @bitCast(words[0]), @bitCast(words[1]) };
    const signed: @Vector(4, i8) = @bitCast(words[0]);
    const mixed = @reduce(.Add, @as(gpu.IVec4, right) * @as(gpu.IVec4, signed));
    sums[0] = gpu.int(gpu.dot(left, right));
    sums[1] = gpu.dot(signed, @bitCast(right));
    sums[2] = mixed;
    sums[3] = gpu.int(gpu.dot(gpu.join(left, right), gpu.join(right, left)) / 2);
    sums[4] = @reduce(.Add, @as(@Vector(4, i16), signed) * @as(@Vector(4, i16), @as(@Vector(4, i8), @bitCast(right))));
    sums[5] = @intCast(@reduce(.Add, @as(@Vector(4, i64), signed) * @as(@Vector(4, i64), right)));
    sums[6] = mixed +| -2147483647;
    sums[7] = @bitCast(gpu.dot(left, right) +| 0xfffffff0);
}
