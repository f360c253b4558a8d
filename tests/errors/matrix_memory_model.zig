// flags: -mcpu vulkan_v1_2-vulkan_memory_model
const gpu = @import("shader");
const items = gpu.buffer(f32, "items", .{ .binding = 0 });

export fn main() callconv(gpu.compute(32, 1, 1)) void {
    gpu.CooperativeMatrix(f32, 8, 8, .accumulator).splat(1).store(&items[0], 8, .row_major);
}
