//! One buffer as bytes, as atomic words and as floats, which on Vulkan needs variables that share a binding.

const gpu = @import("shader");

const words = gpu.buffer(u32, "words", .{ .binding = 0 });
const results = gpu.buffer(f32, "results", .{ .binding = 1 });

export fn main() callconv(gpu.compute(64, 1, 1)) void {
    const index = gpu.global_invocation_id[0];
    const bytes: *[64]u8 = @ptrCast(&results[64]);
    bytes[index] = @truncate(words[index]);
    const total: *u32 = @ptrCast(&results[128 + index % 2]);
    _ = @atomicRmw(u32, total, .Add, words[index] % 1000, .monotonic);
    results[index] = gpu.float(words[index] % 1000);
}
