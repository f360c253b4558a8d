const gpu = @import("shader");
const scene = gpu.ray.scene("scene", .{ .binding = 0 });

export fn main() callconv(gpu.compute(1, 1, 1)) void {
    const up = scene.query(.{ .origin = @splat(0), .direction = .{ 0, 1, 0 } });
    const down = scene.query(.{ .origin = @splat(0), .direction = .{ 0, -1, 0 } });
    _ = (if (gpu.workgroup_id[0] == 0) up else down).next();
}
