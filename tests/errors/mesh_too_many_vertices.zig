export fn main() callconv(.{ .spirv_mesh = .{ .stage_output = .output_triangles, .max_vertices = 3, .max_primitives = 1 } }) void {
    @import("std").spirv.setMeshOutputs(4, 1);
}
