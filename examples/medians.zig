//! Runs a library for the CPU, unchanged, on a buffer. Each invocation sorts one row in place, and summarises it.
//!
//! zspv run examples/medians.zig --set samples=4,-9,1,7,-2,5,3,8,-6,0 --set summaries=zeros:2 --set settings=1

const gpu = @import("shader");
const statistics = @import("library/statistics.zig");

const samples = gpu.buffer(i32, "samples", .{ .binding = 0 });
const summaries = gpu.buffer(statistics.Summary, "summaries", .{ .binding = 1 });
const settings = gpu.pushConstants(extern struct { by_magnitude: u32 }, "settings");

export fn main() callconv(gpu.compute(64, 1, 1)) void {
    const row = gpu.global_invocation_id[0];
    if (row >= summaries.len) return;
    const width = samples.len / summaries.len;
    const order: statistics.Order = if (settings.by_magnitude != 0) statistics.byMagnitude else statistics.byValue;
    summaries[row].measure(samples[row * width ..][0..width], order);
}
