const V4 = @Vector(4, f32);
const frag_coord = @extern(*addrspace(.output) V4, .{ .name = "frag_coord" });

export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    frag_coord.* = @splat(0);
}
