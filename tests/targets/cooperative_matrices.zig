// flags:
// flags: -O debug
// flags: -g
// flags: --checks 3:0
// has: MatrixASignedComponentsKHR|MatrixCSignedComponentsKHR|MatrixResultSignedComponentsKHR
// has: OpConvertSToF
// has: OpCooperativeMatrixLengthKHR
// has: MakePointerVisible
const gpu = @import("shader");

const left = gpu.buffer(i8, "left", .{ .binding = 0 });
const right = gpu.buffer(u8, "right", .{ .binding = 1 });
const out = gpu.buffer(f16, "out", .{ .binding = 2 });
var bias: [64]i32 addrspace(.shared) = undefined;
const Sum = gpu.CooperativeMatrix(i32, 8, 8, .accumulator);

fn rectify(x: f32) f32 {
    return @max(x, 0);
}

noinline fn choose(first: bool, sums: *const [2]Sum) ?Sum {
    return if (first) sums[0] else null;
}

export fn main() callconv(gpu.compute(32, 1, 1)) void {
    var sums: [2]Sum = .{ .splat(0), .load(&bias[0], 8, .column_major) };
    for (0..left.len / 64) |step| {
        const a: gpu.CooperativeMatrix(i8, 8, 8, .left) = .load(&left[64 * step], 16, .row_major);
        const b: gpu.CooperativeMatrix(u8, 8, 8, .right) = .load(&right[64 * step], 16, .row_major);
        sums[step % 2] = sums[step % 2].addProduct(a, b);
        gpu.barrier();
    }
    const sum = (choose(out.len > 64, &sums) orelse sums[1]).add(sums[0]).sub(sums[1].scale(2));
    sum.convert(f32).map(rectify).convert(f16).store(&out[0], 8, .row_major);
}
