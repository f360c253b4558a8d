const gpu = @import("shader");
const parts = @import("parts.zig");

comptime {
    parts.use(&.{.tint});
}

export fn vertex() callconv(gpu.vertex) void {
    gpu.position.* = .{ if (gpu.vertex_index == 1) 3 else -1, if (gpu.vertex_index == 2) 3 else -1, 0, 1 };
    gpu.outputs(parts.Tinted, .{ .tint = gpu.vec(.{ gpu.instance_index, gpu.view_index, 1 }) });
}
