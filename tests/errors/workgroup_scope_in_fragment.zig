export fn main() callconv(.spirv_fragment) void {
    @import("std").spirv.memoryBarrier(.workgroup, .{ .release = true, .uniform_memory = true });
}
