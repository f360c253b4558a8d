// flags:
// flags: -O debug
// has: EarlyFragmentTests
// has: Component 2
// has: Index 1
// has: PerVertexKHR
// has: BuiltIn BaryCoordKHR
// has: BuiltIn BaryCoordNoPerspKHR
// has: BuiltIn ShadingRateKHR
// has: BuiltIn PrimitiveShadingRateKHR
// has: InputAttachmentIndex 2
// has: SubpassData 0 0 1
// has: BuiltIn ViewIndex
// has: BuiltIn PointCoord
// has: DepthReplacing
const gpu = @import("shader");

const Packed = struct {
    uv: gpu.Vec2,
    fog: f32,
    far: [2]gpu.Vec2,

    pub const options = .{ .fog = .{ .location = 0, .component = 2 }, .far = .{ .interpolation = .flat } };
};
const corners = gpu.input([3]gpu.Vec3, "corners", .{ .location = 3, .per_vertex = true });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0, .index = 0 });
const coverage = gpu.output(gpu.Vec4, "coverage", .{ .location = 0, .index = 1 });
const albedo = gpu.subpassInput("albedo", .{ .binding = 0, .attachment = 2 });
const ids = gpu.subpassInput("ids", .{ .binding = 1, .attachment = 0, .channel = u32, .multisampled = true });

export fn vertex() callconv(gpu.vertex) void {
    gpu.position.* = @splat(gpu.float(gpu.view_index));
    gpu.primitive_shading_rate.* = .{ .log2_width = 1 };
    gpu.outputs(Packed, .{ .uv = .{ 1, 2 }, .fog = 3, .far = @splat(@splat(4)) });
    gpu.output(gpu.Vec3, "corner", .{ .location = 3, .invariant = true }).* = @splat(1);
}

export fn fragment() callconv(gpu.fragmentWith(.{ .early_fragment_tests = true })) void {
    const in = gpu.inputs(Packed);
    colour.* = gpu.join(in.uv + in.far[1] + gpu.point_coord, .{ in.fog, gpu.shading_rate.log2_width }) + albedo.load();
    coverage.* = gpu.join(corners[1] * gpu.bary_coord + gpu.bary_coord_no_persp, ids.loadSample(1)[0]);
    gpu.frag_depth.* = 0.5;
}
