const gpu = @import("shader");
const parts = @import("parts.zig");

comptime {
    parts.use(&.{ .corners, .tint });
}

export fn geometry() callconv(gpu.geometry.shader(.{ .max_vertices = 3, .invocations = 2 })) void {
    const own = gpu.float(gpu.invocation_id);
    for (gpu.inputPositions(3)) |position| {
        gpu.position.* = gpu.mul(position, .{ 1 - 2 * own, 1, 1, 1 });
        gpu.layer.* = gpu.invocation_id;
        gpu.outputs(parts.Tinted, .{ .tint = .{ 1, own, 0 } });
        gpu.geometry.emitVertex();
    }
    gpu.geometry.endPrimitive();
}
