// flags:
// flags: -O debug
// flags: --checks 3:0
// has: SpecId 7
const gpu = @import("shader");

const count = gpu.specConstant(u32, "count", .{ .id = 7, .default = 16 });
const tile = gpu.sharedArray([2]f32, "tile", count.length);
const Kernel = extern struct { gain: gpu.Vec4, taps: gpu.Items(gpu.Vec4) };
const kernel = gpu.uniform(Kernel, "kernel", .{ .binding = 0, .length = count.length });
const layers = gpu.textureArray("layers", null, .{ .binding = 1, .length = count.length });
const sums = gpu.storageArray(extern struct { sum: f32 }, "sums", null, .{ .binding = 2, .length = count.length });

export fn main() callconv(gpu.compute(4, 1, 1)) void {
    for (tile[0..tile.len], kernel.taps[0..kernel.taps.len]) |*item, tap| item.* = gpu.xy(tap * kernel.gain);
    gpu.barrier();
    sums[count.get() - 1].sum = tile[gpu.local_invocation_index][1] + layers.at(1).fetch(.{ 0, 0 }, 0)[0] + gpu.float(sums.len);
}
