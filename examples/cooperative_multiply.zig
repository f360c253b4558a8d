//! Multiplies row-major matrices of halves with the device's matrix units. Each subgroup makes one tile of the product.
//!
//! zspv run examples/cooperative_multiply.zig --set size=8,8,8 --set left=zeros:64 --set right=zeros:64 --set product=zeros:64

const gpu = @import("shader");

/// The side of a tile, which must divide every size. A device lists those that it has: lavapipe 8, and most GPUs 16.
const tile = 8;
const Left = gpu.CooperativeMatrix(f16, tile, tile, .left);
const Right = gpu.CooperativeMatrix(f16, tile, tile, .right);
const Sum = gpu.CooperativeMatrix(f32, tile, tile, .accumulator);

const size = gpu.pushConstants(extern struct { rows: u32, inner: u32, columns: u32 }, "size");
const left = gpu.buffer(f16, "left", .{ .binding = 0, .read_only = true });
const right = gpu.buffer(f16, "right", .{ .binding = 1, .read_only = true });
const product = gpu.buffer(f32, "product", .{ .binding = 2 });

export fn main() callconv(gpu.compute(64, 1, 1)) void {
    const across = size.columns / tile;
    var index = gpu.workgroup_id[0] * gpu.subgroup.count() + gpu.subgroup.id();
    while (index < size.rows / tile * across) : (index += gpu.num_workgroups[0] * gpu.subgroup.count()) {
        const row, const column = .{ index / across * tile, index % across * tile };
        var sum: Sum = .splat(0);
        var step: u32 = 0;
        while (step < size.inner) : (step += tile) {
            const a: Left = .load(&left[row * size.inner + step], size.inner, .row_major);
            const b: Right = .load(&right[step * size.columns + column], size.columns, .row_major);
            sum = sum.addProduct(a, b);
        }
        sum.store(&product[row * size.columns + column], size.columns, .row_major);
    }
}
