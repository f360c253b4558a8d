//! Each workgroup sums its part, and the one that finishes last sums the parts.

const gpu = @import("shader");

const size = 16;
const input = gpu.buffer(u32, "input", .{ .binding = 0, .read_only = true });
const parts = gpu.buffer(u32, "parts", .{ .binding = 1 });
const state = gpu.storage(extern struct { finished: u32, total: u32 }, "state", .{ .binding = 2 });

var is_last: bool addrspace(.shared) = undefined;

export fn main() callconv(gpu.compute(size, 1, 1)) void {
    const index = gpu.global_invocation_id[0];
    parts[index] = input[index] * 2;
    gpu.barrier();
    if (gpu.local_invocation_index == 0) {
        is_last = @atomicRmw(u32, &state.finished, .Add, 1, .acq_rel) == gpu.num_workgroups[0] - 1;
    }
    gpu.barrier();
    if (!is_last) return;
    for (0..gpu.num_workgroups[0]) |group| {
        _ = @atomicRmw(u32, &state.total, .Add, parts[group * size + gpu.local_invocation_index], .monotonic);
    }
}
