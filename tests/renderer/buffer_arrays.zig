const gpu = @import("shader");

const scales = gpu.uniformArray(extern struct { factor: u32 }, "scales", 2, .{ .binding = 0 });
const totals = gpu.storageArray(extern struct { sum: u32, count: u32 }, "totals", 2, .{ .binding = 1 });
const lists = gpu.bufferArray(u32, "lists", null, .{ .binding = 2 });

export fn main() callconv(gpu.compute(3, 1, 1)) void {
    // lavapipe gives every invocation the length of the first one's list.
    @setRuntimeSafety(false);
    const own, const one = .{ gpu.local_invocation_index, gpu.num_workgroups[0] };
    const item = &lists[own].items[own];
    item.* *= scales[own % 2].factor;
    _ = @atomicRmw(u32, &totals[one].sum, .Add, item.*, .monotonic);
    _ = @atomicRmw(u32, &totals[0].count, .Add, lists[one].items.len, .monotonic);
}
