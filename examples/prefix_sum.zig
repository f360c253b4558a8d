//! Replaces each number with the sum of those up to it. One workgroup takes 128 at a time, with a scan in each
//! subgroup, and works with subgroups of any size.
//!
//! zspv run examples/prefix_sum.zig --set numbers=3,1,4,1,5,9,2,6

const gpu = @import("shader");
const subgroup = gpu.subgroup;

const numbers = gpu.buffer(u32, "numbers", .{ .binding = 0 });

const width = 128;
var totals: [width]u32 addrspace(.shared) = undefined;

export fn main() callconv(gpu.compute(width, 1, 1)) void {
    // HLSL has no `subgroup.id()`. In a workgroup of one row, subgroups take the invocations in order.
    const lane = gpu.local_invocation_index;
    const own = lane / subgroup.size();
    var carried: u32 = 0;
    var start: u32 = 0;
    while (start < numbers.len) : (start += width) {
        const index = start + lane;
        var sum = subgroup.inclusiveScan(.add, if (index < numbers.len) numbers[index] else 0);
        if (subgroup.invocation() == subgroup.size() - 1) totals[own] = sum;
        gpu.barrier();

        sum += carried;
        for (totals[0 .. width / subgroup.size()], 0..) |total, other| {
            if (other < own) sum += total;
            carried += total;
        }
        if (index < numbers.len) numbers[index] = sum;
        gpu.barrier();
    }
}
