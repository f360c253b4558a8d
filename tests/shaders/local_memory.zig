//! OpenCL kernels that use local memory, an argument by value, and one mutable global.

const spirv = @import("std").spirv;

var calls: u32 = 100;

fn count() u32 {
    calls += 1;
    return calls;
}

export fn reverse(data: [*]addrspace(.global) u32, scratch: [*]addrspace(.shared) u32, factor: u32) callconv(.{ .spirv_kernel = .{ .x = 4, .y = 1, .z = 1 } }) void {
    const lane = spirv.local_invocation_id[0];
    scratch[lane] = data[spirv.global_invocation_id[0]];
    spirv.workgroupBarrier();
    data[spirv.global_invocation_id[0]] = scratch[3 - lane] * factor + count();
}

export fn twice(data: [*]addrspace(.global) u32) callconv(.kernel) void {
    data[spirv.global_invocation_id[0]] = count() + count();
}
