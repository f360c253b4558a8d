extern var colour: @Vector(4, f32) addrspace(.output);

export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    colour = @splat(1);
}
