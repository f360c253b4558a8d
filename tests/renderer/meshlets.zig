const gpu = @import("shader");
const parts = @import("parts.zig");

const pushed = gpu.pushConstants(extern struct { visible: u32 }, "pushed");
const columns = gpu.mesh.payload([4]u32, "columns");
const Face = struct {
    tint: gpu.Vec3,

    pub const options = .{ .tint = .{ .per_primitive = true, .interpolation = .flat } };
};

export fn task() callconv(gpu.mesh.task(1, 1, 1)) void {
    var count: u32 = 0;
    for (0..4) |column| {
        if (pushed.visible >> @intCast(column) & 1 == 0) continue;
        columns[count] = column;
        count += 1;
    }
    gpu.mesh.emitTasks(count, 1, 1);
}

export fn mesh() callconv(gpu.mesh.shader(.{ .x = 4, .max_vertices = 4, .max_primitives = 3 })) void {
    gpu.mesh.setOutputs(4, 3);
    const index = gpu.local_invocation_index;
    const corner = gpu.div(gpu.vec(.{ columns[gpu.workgroup_id[0]] + index % 2, index / 2 }), .{ 4, 1 });
    gpu.outputPositions(4)[index] = gpu.join(gpu.fma(corner, 2, -1), .{ 0, 1 });
    if (index >= 3) return;
    gpu.mesh.triangles(3)[index] = gpu.add(.{ 0, 1, 2 }, index % 2);
    gpu.mesh.culled(3)[index] = false;
    if (index == 2) gpu.mesh.culled(3)[index] = true;
    gpu.outputsAt(Face, 3, index, .{ .tint = gpu.float(gpu.UVec3{ 0, 1, 2 } == @as(gpu.UVec3, @splat(index))) });
}

export fn fragment() callconv(gpu.fragment) void {
    parts.colour.* = gpu.join(gpu.inputs(Face).tint, 1);
}
