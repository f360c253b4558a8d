const gpu = @import("shader");

const weights = gpu.texelBuffer("weights", .{ .binding = 0 });
const pairs = gpu.image("pairs", .{ .binding = 1, .format = .rg16f, .buffer = true });
const counts = gpu.image("counts", .{ .binding = 2, .format = .r32u, .buffer = true });

export fn main() callconv(gpu.compute(2, 1, 1)) void {
    const own = gpu.int(gpu.local_invocation_index);
    pairs.store(own, gpu.mul(gpu.swizzle(pairs.load(own), .yxzw), weights.fetch(own)[0]));
    _ = counts.atomic(counts.size() - 1, .Add, gpu.uint(weights.size()));
}
