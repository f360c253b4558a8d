const gpu = @import("shader");

const side = 8;
const diagonal = gpu.buffer(f32, "diagonal", .{ .binding = 0 });
var items: [side * side]f16 addrspace(.shared) = undefined;
var square: [side * side]f32 addrspace(.shared) = undefined;

fn half(x: f32) f32 {
    return x / 2;
}

export fn main() callconv(gpu.compute(1, 1, 1)) void {
    const size = gpu.specWorkgroupSize(0, .{ 1, 1, 1 })[0];
    var index = gpu.local_invocation_index;
    while (index < items.len) : (index += size) items[index] = @floatFromInt(index / side + index % side);
    gpu.barrier();
    const left: gpu.CooperativeMatrix(f16, side, side, .left) = .load(&items[0], side, .row_major);
    const right: gpu.CooperativeMatrix(f16, side, side, .right) = .load(&items[0], side, .column_major);
    const one: gpu.CooperativeMatrix(f32, side, side, .accumulator) = .splat(1);
    const product = one.addProduct(left, right).sub(one);
    product.scale(3).sub(product.add(product)).add(product).map(half).store(&square[0], side, .row_major);
    gpu.barrier();
    if (gpu.local_invocation_index < 3) diagonal[gpu.local_invocation_index] = square[gpu.local_invocation_index * (side + 1)];
}
