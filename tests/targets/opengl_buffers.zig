// flags: -target spirv32-opengl
// has: BuiltIn VertexId
// has: BuiltIn InstanceId
// has: BufferBlock
// lacks: StorageBuffer
// lacks: SPV_KHR_storage_buffer_storage_class
const gpu = @import("shader");
const Offset = extern struct { by: gpu.Vec4 };
const fixed = gpu.uniform(Offset, "fixed", .{ .binding = 0 });
const moving = gpu.storage(Offset, "moving", .{ .binding = 0, .read_only = true });
const counts = gpu.buffer(u32, "counts", .{ .binding = 1 });

export fn main() callconv(gpu.vertex) void {
    _ = @atomicRmw(u32, &counts[gpu.instance_index % counts.len], .Add, 1, .monotonic);
    asm volatile (
        \\%Pointer = OpTypePointer StorageBuffer %u32
        \\%place = OpAccessChain %Pointer %count
        \\OpStore %place %vertex
        :
        : [u32] "t" (u32),
          [count] "" (&counts[0]),
          [vertex] "" (gpu.vertex_index),
    );
    gpu.position.* = fixed.by + moving.by;
}
