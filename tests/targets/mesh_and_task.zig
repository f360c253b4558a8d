// flags:
// has: OpEntryPoint TaskEXT
// has: OutputVertices 3
// has: OutputPrimitivesEXT 1
// has: OutputTrianglesEXT
// has: PerPrimitiveEXT
// has: SPV_EXT_mesh_shader
const std = @import("std");
const V4 = @Vector(4, f32);
const position = @extern(*addrspace(.output) [3]V4, .{ .name = "position" });
const shade = @extern(*addrspace(.output) [3]f32, .{ .name = "shade", .decoration = .{ .location = 0 } });
const primitive_triangle_indices = @extern(*addrspace(.output) [1]@Vector(3, u32), .{ .name = "primitive_triangle_indices" });
const primitive_id = @extern(*addrspace(.output) [1]u32, .{ .name = "primitive_id" });

export fn mesh() callconv(.{ .spirv_mesh = .{ .max_vertices = 3, .max_primitives = 1 } }) void {
    std.spirv.setMeshOutputs(3, 1);
    for (position, shade) |*corner, *value| {
        corner.* = @splat(1);
        value.* = 0.5;
    }
    primitive_triangle_indices[0] = .{ 0, 1, 2 };
    primitive_id[0] = 4;
}

export fn task() callconv(.{ .spirv_task = .{ .x = 1, .y = 1, .z = 1 } }) void {
    asm volatile ("OpEmitMeshTasksEXT %one %one %one"
        :
        : [one] "" (@as(u32, 1)),
    );
}
