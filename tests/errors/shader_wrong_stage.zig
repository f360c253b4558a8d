const gpu = @import("shader");

const picture = gpu.texture("picture", .{ .binding = 0 });

export fn samples() callconv(gpu.vertex) void {
    gpu.position.* = picture.sample(.{ 0, 0 });
}
export fn derives() callconv(gpu.vertex) void {
    gpu.position[0] = gpu.dFdx(@as(f32, @floatFromInt(gpu.vertex_index)));
}
export fn discards() callconv(gpu.compute(1, 1, 1)) void {
    gpu.discard();
}
export fn waits() callconv(gpu.fragment) void {
    gpu.barrier();
}
export fn places() callconv(gpu.fragment) void {
    gpu.position.* = gpu.frag_coord;
}
