const gpu = @import("shader");
const parts = @import("parts.zig");

comptime {
    parts.use(&.{.corners});
}

const coverage = gpu.output(gpu.Vec4, "coverage", .{ .location = 0, .index = 1 });

export fn fragment() callconv(gpu.fragment) void {
    parts.colour.* = if (gpu.primitive_id == 0) .{ 1, 0, 0, 1 } else .{ 0, 1, 1, 1 };
    coverage.* = if (gpu.primitive_id == 0) @splat(1) else .{ 0, 1, 0, 1 };
}
