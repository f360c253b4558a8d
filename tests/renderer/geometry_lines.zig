const gpu = @import("shader");
const parts = @import("parts.zig");

comptime {
    parts.use(&.{ .corners, .tint });
}

fn line(ends: [2]u32, tint: gpu.Vec3) void {
    for (ends) |end| {
        gpu.position.* = gpu.inputPositions(4)[end];
        gpu.outputs(parts.Tinted, .{ .tint = tint });
        gpu.geometry.emitVertex();
    }
    gpu.geometry.endPrimitive();
}

export fn geometry() callconv(gpu.geometry.shader(.{ .input = .lines_adjacency, .output = .line_strip, .max_vertices = 4 })) void {
    line(.{ 1, 2 }, @splat(1));
    line(.{ 0, 3 }, .{ 0, 1, 0 });
}
