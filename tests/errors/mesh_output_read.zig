const spirv = @import("std").spirv;

export fn main() callconv(.{ .spirv_mesh = .{ .stage_output = .output_triangles, .max_vertices = 3, .max_primitives = 1 } }) void {
    spirv.meshPositions(3)[0] += @splat(1);
}
