const gpu = @import("shader");
const parts = @import("parts.zig");

comptime {
    parts.use(&.{.corners});
}

export fn geometry() callconv(gpu.geometry.shader(.{ .input = .points, .max_vertices = 4 })) void {
    for (0..4) |index| {
        gpu.position.* = gpu.inputPositions(1)[0] + gpu.vec(.{ index % 2, index / 2, 0, 0 });
        gpu.viewport_index.* = gpu.primitive_id;
        gpu.geometry.primitive_id.* = gpu.primitive_id + 1;
        gpu.geometry.emitVertex();
    }
}

export fn fragment() callconv(gpu.fragment) void {
    parts.colour.* = gpu.vec(.{ @intFromBool(gpu.primitive_id == 1), @intFromBool(gpu.primitive_id == 2), 0, 1 });
}
