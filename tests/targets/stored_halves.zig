// flags: -mcpu vulkan_v1_2-float16
// flags: -mcpu vulkan_v1_2-float16 -O safe
// has: OpCapability StorageBuffer16BitAccess
// lacks: OpCapability Float16
const gpu = @import("shader");

const Vertex = extern struct { weight: f16, colour: @Vector(4, f16) };
const vertices = gpu.buffer(Vertex, "vertices", .{ .binding = 0 });

export fn main() callconv(gpu.compute(1, 1, 1)) void {
    const vertex = &vertices[gpu.global_invocation_id[0]];
    const colour: gpu.Vec4 = vertex.colour;
    vertex.colour = @floatCast(gpu.scale(colour, vertex.weight));
    vertex.weight = 0.5;
    vertices[0] = vertices[1];
}
