const V4 = @Vector(4, f32);
const position = @extern(*addrspace(.output) V4, .{ .name = "position" });

export fn main() callconv(.{ .spirv_mesh = .{ .max_vertices = 3, .max_primitives = 1 } }) void {
    position.* = @splat(0);
}
