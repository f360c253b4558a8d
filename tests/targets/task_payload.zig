// flags:
// flags: -O debug
// flags: --checks 3:0
// flags: -mcpu vulkan_v1_2+vulkan_memory_model
// has: TaskPayloadWorkgroupEXT
// has: OpAtomicIAdd
// has: PerPrimitiveEXT
// has: BuiltIn CullPrimitiveEXT
// has: BuiltIn Layer
const gpu = @import("shader");

const visible = gpu.mesh.payload(struct { count: u32, meshlets: [32]u8 }, "visible");
const Face = struct {
    id: u32,

    pub const options = .{ .id = .{ .location = 1, .per_primitive = true } };
};

export fn task() callconv(gpu.mesh.task(32, 1, 1)) void {
    visible.count = 0;
    gpu.barrier();
    visible.meshlets[@atomicRmw(u32, &visible.count, .Add, 1, .monotonic)] = @intCast(gpu.local_invocation_index);
    gpu.barrier();
    gpu.mesh.emitTasks(visible.count, 1, 1);
}

export fn mesh() callconv(gpu.mesh.shader(.{ .max_vertices = 2, .stage_output = .output_lines })) void {
    gpu.mesh.setOutputs(2, 1);
    gpu.outputPositions(2).* = @splat(@splat(1));
    gpu.mesh.lines(1)[0] = .{ 0, 1 };
    gpu.mesh.culled(1)[0] = false;
    gpu.mesh.layers(1)[0] = 1;
    gpu.mesh.primitiveIds(1)[0] = 2;
    gpu.outputsAt(Face, 1, 0, .{ .id = visible.meshlets[gpu.workgroup_id[0]] });
}

export fn fragment() callconv(gpu.fragment) void {
    gpu.output(u32, "id", .{ .location = 0 }).* = gpu.inputs(Face).id;
}
