// A mesh stage.
// flags: -mcpu vulkan_v1_2+mesh_shading_ext+SPV_EXT_mesh_shader
const std = @import("std");
export fn main() callconv(.{ .spirv_mesh = .{ .max_vertices = 3, .max_primitives = 1, .x = 1, .y = 1, .z = 1 } }) void {
    std.spirv.setMeshOutputs(0, 0);
}
