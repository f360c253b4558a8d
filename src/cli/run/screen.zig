//! One triangle that covers the picture. `uv` goes from 0 at the top left to 1 at the bottom right.

const gpu = @import("shader");

const uv = gpu.output(gpu.Vec2, "uv", .{ .location = 0 });

export fn cover() callconv(gpu.vertex) void {
    const x: f32 = if (gpu.vertex_index == 1) 2 else 0;
    const y: f32 = if (gpu.vertex_index == 2) 2 else 0;
    uv.* = .{ x, y };
    gpu.position.* = .{ 2 * x - 1, 2 * y - 1, 0, 1 };
}
