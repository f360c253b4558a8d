// The platform of OpenCL. The kernel's argument has the memory of one program after another.

const buffer_space = .global;
const published: spirv.MemorySemantics = .{ .acquire_release = true, .workgroup_memory = true, .cross_workgroup_memory = true };

const Memory = extern struct { words: [invocations]u32, buffers: [buffers][buffer_words]u32 };
var memories: [*]addrspace(.global) Memory = undefined;

inline fn buffer(comptime T: type, comptime position: u32, comptime number: u32) *align(16) addrspace(.global) T {
    return @ptrCast(@alignCast(&memories[position].buffers[number]));
}

export fn main(all: [*]addrspace(.global) Memory) callconv(.{ .spirv_kernel = .{ .x = lanes, .y = 1, .z = 1 } }) void {
    const id = spirv.global_invocation_id[0];
    memories = all;
    runInvocation(&all[id / invocations].words[id % invocations]);
}
