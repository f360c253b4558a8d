//! Invocations leave two loops at different times, then exchange results across a barrier.

const spirv = @import("std").spirv;

const Words = extern struct { data: [64]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{
    .name = "out",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } },
});

var found: [64]u32 addrspace(.shared) = undefined;

export fn main() callconv(.{ .spirv_kernel = .{ .x = 64, .y = 1, .z = 1 } }) void {
    const lane = spirv.local_invocation_id[0];
    found[lane] = search: for (2..9) |a| {
        for (2..9) |b| {
            if (a * b == lane) break :search 10 * a + b;
            if (a * b > lane) continue :search;
        }
    } else 0;
    spirv.workgroupBarrier();
    out.data[lane] = found[63 - lane];
}
