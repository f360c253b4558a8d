// flags: --format short
const gpu = @import("shader");
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

export fn notAnArray() callconv(gpu.tessellation.control(3)) void {
    colour.* = @splat(1);
}
export fn shortPatch() callconv(gpu.tessellation.control(3)) void {
    gpu.outputPositions(4)[0] = @splat(1);
}
export fn longPrimitive() callconv(gpu.geometry.shader(.{ .input = .lines, .max_vertices = 1 })) void {
    gpu.position.* = gpu.inputPositions(3)[0];
}
export fn patchInVertex() callconv(gpu.vertex) void {
    gpu.output(f32, "bend", .{ .location = 0, .patch = true }).* = 1;
    gpu.geometry.emitVertex();
}
export fn components() callconv(gpu.vertex) void {
    gpu.output(gpu.Vec3, "late", .{ .location = 1, .component = 2 }).* = @splat(1);
    gpu.output(f32, "float", .{ .location = 2 }).* = 1;
    gpu.output(u32, "integer", .{ .location = 2, .component = 1 }).* = 1;
}
export fn twoPayloads() callconv(gpu.ray.miss) void {
    gpu.ray.payload(f32).* = gpu.ray.payload(gpu.Vec2)[0];
    gpu.ray.ignore();
}
export fn pointerInPayload() callconv(gpu.ray.closest_hit) void {
    gpu.ray.payload(*u32).*.* = 1;
}
export fn subpassInCompute() callconv(gpu.compute(1, 1, 1)) void {
    gpu.buffer(gpu.Vec4, "out", .{ .binding = 1 })[0] = gpu.subpassInput("scene", .{ .binding = 0, .attachment = 0 }).load();
}
export fn fewPrimitives() callconv(gpu.mesh.shader(.{ .max_primitives = 2 })) void {
    gpu.output([3]u32, "ids", .{ .location = 0, .per_primitive = true })[0] = 1;
}
