// flags: --profile webgpu
const gpu = @import("shader");

const counts = gpu.buffer(u32, "counts", .{ .binding = 0 });
var total: f32 addrspace(.shared) = undefined;

export fn ordered() callconv(gpu.compute(8, 1, 1)) void {
    _ = @atomicRmw(u32, &counts[0], .Add, 1, .acq_rel);
}

export fn summed() callconv(gpu.compute(8, 1, 1)) void {
    _ = @atomicRmw(f32, &total, .Add, 1, .monotonic);
}
