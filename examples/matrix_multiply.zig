//! Multiplies row-major matrices of any size, a tile at a time through workgroup memory.
//!
//! zspv run examples/matrix_multiply.zig --set size=2,3,2 --set left=1,2,3,4,5,6 --set right=7,8,9,10,11,12 --set product=zeros:4

const gpu = @import("shader");

const Size = extern struct { rows: u32, inner: u32, columns: u32 };
const size = gpu.uniform(Size, "size", .{ .binding = 0 });
const left = gpu.buffer(f32, "left", .{ .binding = 1, .read_only = true });
const right = gpu.buffer(f32, "right", .{ .binding = 2, .read_only = true });
const product = gpu.buffer(f32, "product", .{ .binding = 3 });

const tile = 16;
var left_tile: [tile][tile]f32 addrspace(.shared) = undefined;
var right_tile: [tile][tile]f32 addrspace(.shared) = undefined;

/// Zero beyond the edges, so that the last tiles need no case of their own.
fn element(matrix: anytype, row: u32, column: u32, rows: u32, columns: u32) f32 {
    return if (row < rows and column < columns) matrix[row * columns + column] else 0;
}

export fn main() callconv(gpu.compute(tile, tile, 1)) void {
    const x, const y, _ = gpu.local_invocation_id;
    const column, const row, _ = gpu.global_invocation_id;

    var sum: f32 = 0;
    var start: u32 = 0;
    while (start < size.inner) : (start += tile) {
        left_tile[y][x] = element(left, row, start + x, size.rows, size.inner);
        right_tile[y][x] = element(right, start + y, column, size.inner, size.columns);
        gpu.barrier();
        for (0..tile) |step| sum += left_tile[y][step] * right_tile[step][x];
        gpu.barrier();
    }
    if (row < size.rows and column < size.columns) product[row * size.columns + column] = sum;
}
