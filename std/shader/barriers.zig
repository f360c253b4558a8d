//! Barriers that order an invocation's accesses as others see them, and wait for no one.

const spirv = @import("std").spirv;

const is_opencl = @import("builtin").os.tag == .opencl;

/// Orders the accesses to buffers, workgroup memory and storage images. GLSL: `memoryBarrier`.
pub inline fn memoryBarrier() void {
    order(.device, .{ .buffers = true, .shared = true, .images = true });
}

/// Orders what `memoryBarrier` does, as only the invocations of this workgroup see it. GLSL: `groupMemoryBarrier`.
pub inline fn groupMemoryBarrier() void {
    order(.workgroup, .{ .buffers = true, .shared = true, .images = true });
}

/// Orders the accesses to buffers. GLSL: `memoryBarrierBuffer`.
pub inline fn memoryBarrierBuffer() void {
    order(.device, .{ .buffers = true });
}

/// Orders the accesses to workgroup memory. GLSL: `memoryBarrierShared`.
pub inline fn memoryBarrierShared() void {
    order(.workgroup, .{ .shared = true });
}

/// Orders the accesses to storage images. GLSL: `memoryBarrierImage`.
pub inline fn memoryBarrierImage() void {
    order(.device, .{ .images = true });
}

const Memories = struct { buffers: bool = false, shared: bool = false, images: bool = false };

inline fn order(comptime scope: spirv.Scope, comptime memories: Memories) void {
    spirv.memoryBarrier(scope, .{
        .acquire_release = true,
        .uniform_memory = memories.buffers and !is_opencl,
        .cross_workgroup_memory = memories.buffers and is_opencl,
        .workgroup_memory = memories.shared,
        .image_memory = memories.images,
    });
}
