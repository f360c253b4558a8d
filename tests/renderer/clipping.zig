const gpu = @import("shader");
const parts = @import("parts.zig");

comptime {
    parts.use(&.{.tint});
}

export fn vertex() callconv(gpu.vertex) void {
    const corner = gpu.vec2(if (gpu.vertex_index % 3 == 1) 3 else -1, if (gpu.vertex_index % 3 == 2) 3 else -1);
    gpu.position.* = gpu.join(corner, .{ 0, 1 });
    gpu.clipDistances(1)[0] = corner[0];
    gpu.cullDistances(1)[0] = if (gpu.vertex_index < 3) 1 else -1;
    gpu.outputs(parts.Tinted, .{ .tint = gpu.vec(.{ gpu.vertex_index / 3, 1, 0 }) });
}
