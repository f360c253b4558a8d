const vertex_index = @extern(*addrspace(.input) const f32, .{ .name = "vertex_index" });
const point_size = @extern(*addrspace(.output) f32, .{ .name = "point_size" });

export fn main() callconv(.spirv_vertex) void {
    point_size.* = vertex_index.*;
}
