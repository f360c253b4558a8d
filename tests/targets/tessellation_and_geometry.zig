// flags:
// flags: -O debug
// flags: --checks 3:0
// flags: -mcpu vulkan_v1_2+vulkan_memory_model
// flags: -mcpu baseline
// has: OutputVertices 4
// has: Quads
// has: SpacingFractionalOdd
// has: VertexOrderCw
// has: Isolines
// has: SpacingFractionalEven
// has: PointMode
// has: Patch
// has: OpControlBarrier
// has: InputLinesAdjacency
// has: OutputLineStrip
// has: Invocations 2
// has: OpCapability MultiViewport
// has: OpCapability GeometryPointSize
// has: OpCapability ClipDistance
// has: OpCapability CullDistance
// has: Invariant
const gpu = @import("shader");

const Mixed = extern struct { uv: gpu.Vec2, id: u32 };
const Vertex = struct { normal: gpu.Vec3, mixed: Mixed };
const bend_out = gpu.output(Mixed, "bend", .{ .location = 5, .patch = true });
const bend = gpu.input(Mixed, "bend", .{ .location = 5, .patch = true });

export fn vertex() callconv(gpu.vertex) void {
    const in = gpu.inputs(struct { normal: gpu.Vec3, id: u32 });
    gpu.invariant_position.* = gpu.join(in.normal, 1);
    gpu.clipDistances(1)[0] = in.normal[0];
    gpu.cullDistances(1)[0] = in.normal[1];
    gpu.outputs(Vertex, .{ .normal = in.normal, .mixed = .{ .uv = gpu.xy(in.normal), .id = in.id } });
}

export fn control() callconv(gpu.tessellation.control(4)) void {
    const index = gpu.invocation_id;
    gpu.outputPositions(4)[index] = gpu.inputPositions(32)[index];
    gpu.outputsAt(Vertex, 4, index, gpu.inputsAt(Vertex, 32, index));
    gpu.barrier();
    bend_out.* = .{ .uv = gpu.xy(gpu.outputPositions(4)[3]), .id = gpu.tessellation.patch_vertices };
    gpu.tessellation.outer.* = @splat(4);
    gpu.tessellation.inner.* = .{ 2, gpu.float(gpu.primitive_id) };
}

export fn quads() callconv(gpu.tessellation.evaluation(.{ .domain = .quads, .spacing = .fractional_odd, .order = .cw })) void {
    gpu.position.* = gpu.mix(gpu.inputPositions(4)[0], gpu.inputPositions(4)[1], gpu.tessellation.tess_coord[0] * bend.uv[0]);
    gpu.outputs(Vertex, gpu.inputsAt(Vertex, 4, bend.id));
}

export fn points() callconv(gpu.tessellation.evaluation(.{ .domain = .isolines, .spacing = .fractional_even, .point_mode = true })) void {
    gpu.position.* = gpu.vec(.{ gpu.tessellation.tess_coord, gpu.tessellation.outer_in[1] + gpu.tessellation.inner_in[0] });
}

export fn geometry() callconv(gpu.geometry.shader(.{ .input = .lines_adjacency, .output = .line_strip, .max_vertices = 4, .invocations = 2 })) void {
    for (gpu.inputPositions(4), 0..) |position, index| {
        gpu.position.* = position;
        gpu.point_size.* = 2;
        gpu.layer.* = gpu.invocation_id;
        gpu.viewport_index.* = gpu.primitive_id;
        gpu.outputs(Vertex, gpu.inputsAt(Vertex, 4, index));
        gpu.geometry.emitVertex();
    }
    gpu.geometry.endPrimitive();
}

export fn fragment() callconv(gpu.fragment) void {
    const in = gpu.inputs(Vertex);
    gpu.outputs(struct { colour: gpu.Vec4 }, .{ .colour = gpu.vec(.{ in.mixed.uv, in.mixed.id, gpu.primitive_id }) });
}
