// src/kernel.zig: the GPU's side
const gpu = @import("shader");
const numbers = gpu.buffer(u32, "numbers", .{ .binding = 0 });

export fn main() callconv(gpu.compute(64, 1, 1)) void {
    const index = gpu.global_invocation_id[0];
    if (index < numbers.len) numbers[index] = @import("digits.zig").sort(numbers[index]) catch 0;
}
