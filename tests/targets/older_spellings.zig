//! A pair of shaders as Zig 0.14 and 0.15 had them.

// flags:
// flags: -O debug
// has: Location 3
// has: DescriptorSet 1
// has: Binding 2
// has: BuiltIn Position
// has: BuiltIn VertexIndex
// has: BuiltIn FragCoord
// has: OriginUpperLeft
// has: LocalSize 8 4 1

const gpu = @import("std").gpu;
const Vector = @Vector(4, f32);

extern const tint: extern struct { colour: Vector } addrspace(.uniform);
extern var colour: Vector addrspace(.output);
extern var corner: Vector addrspace(.output);
extern const index: u32 addrspace(.input);

export fn vertex() callconv(.spirv_vertex) void {
    gpu.position(&corner);
    gpu.vertexIndex(&index);
    const heights = [_]f32{ 0, 1 } ** 2;
    corner = @splat(heights[index % heights.len]);
}

export fn fragment() callconv(.spirv_fragment) void {
    gpu.fragmentOrigin(fragment, .upper_left);
    gpu.location(&colour, 3);
    gpu.binding(&tint, 1, 2);
    colour = tint.colour * gpu.frag_coord;
}

export fn sized() callconv(.spirv_kernel) void {
    gpu.executionMode(sized, .{ .local_size = .{ .x = 8, .y = 4, .z = 1 } });
}

export fn oldest() callconv(.Kernel) void {}
