const gpu = @import("shader");

const counts = gpu.image("counts", .{ .binding = 0, .format = .r32u });
const least = gpu.image("least", .{ .binding = 1, .format = .r32i, .dim = .@"3d" });
const sums = gpu.image("sums", .{ .binding = 2, .format = .r32f });

export fn main() callconv(gpu.compute(4, 1, 1)) void {
    const own = gpu.local_invocation_index;
    _ = counts.atomic(.{ 0, 0 }, .Add, own);
    if (own == 0) _ = counts.compareSwap(.{ 1, 0 }, 5, counts.atomic(.{ 2, 0 }, .Xchg, 1));
    _ = least.atomic(.{ 0, 0, 1 }, .Min, -gpu.int(own));
    _ = sums.atomic(.{ 0, 0 }, .Sub, -0.5);
}
