extern var primitive_id: [2]u32 addrspace(.output);

export fn main() callconv(.{ .spirv_mesh = .{ .stage_output = .output_triangles, .max_vertices = 3, .max_primitives = 1 } }) void {
    primitive_id[0] = 1;
}
