// flags:
// flags: -O debug
// flags: --checks 3:0
// flags: -target spirv64-vulkan
// flags: -target spirv64-vulkan -O debug
// has: OpCapability StorageBufferArrayNonUniformIndexing
// has: OpCapability UniformBufferArrayDynamicIndexing
// has: OpCapability RuntimeDescriptorArray
// has: OpArrayLength
// lacks: UniformBufferArrayNonUniformIndexing
const gpu = @import("shader");

const lists = gpu.bufferArray(f32, "lists", 4, .{ .binding = 0 });
const meshes = gpu.bufferArray(u32, "meshes", null, .{ .binding = 1, .read_only = true });
const lights = gpu.uniformArray(extern struct { place: gpu.PackedVec3 align(16), radius: f32 }, "lights", null, .{ .binding = 2 });

noinline fn fill(items: []f32, value: f32) void {
    for (items) |*item| item.* = value;
    @as(*u8, @ptrCast(&items[0])).* = 1;
}

export fn main() callconv(gpu.compute(4, 1, 1)) void {
    const list, const light = .{ &lists[gpu.local_invocation_index], lights[gpu.workgroup_id[0]] };
    fill(list.items[1..], gpu.length(light.place) * light.radius + gpu.float(meshes[3].items.len));
}
