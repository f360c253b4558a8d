// flags: -mcpu vulkan_v1_2-v1_5-v1_4
export fn main() callconv(.{ .spirv_mesh = .{ .max_vertices = 3, .max_primitives = 1 } }) void {
    return;
}
