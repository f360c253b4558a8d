// The platform of Vulkan. Binding 0 has the invocations' words, and each buffer has a binding of its own.

const buffer_space = .storage_buffer;
const published: spirv.MemorySemantics = .{ .acquire_release = true, .workgroup_memory = true, .uniform_memory = true };

inline fn bound(comptime T: type, comptime binding: u32) *align(16) addrspace(.storage_buffer) T {
    const Block = extern struct { data: T align(16) };
    return &@extern(*addrspace(.storage_buffer) Block, .{
        .name = "buffer",
        .decoration = .{ .descriptor = .{ .set = 0, .binding = binding } },
    }).data;
}

inline fn buffer(comptime T: type, comptime program: u32, comptime number: u32) *align(16) addrspace(.storage_buffer) T {
    return bound(T, 1 + program * buffers + number);
}

export fn main() callconv(.{ .spirv_kernel = .{ .x = lanes, .y = 1, .z = 1 } }) void {
    runInvocation(&bound([programs.len * invocations]u32, 0)[spirv.global_invocation_id[0]]);
}
