const gpu = @import("shader");
const parts = @import("parts.zig");

const scene = gpu.ray.scene("scene", .{ .binding = 0 });

export fn main() callconv(gpu.fragment) void {
    const origin = gpu.join(gpu.xy(gpu.frag_coord), 0);
    const query = scene.query(.{ .origin = origin, .direction = .{ 0, 0, 1 }, .flags = .{ .terminate_on_first_hit = true } });
    _ = query.next();
    parts.colour.* = if (query.closest() == null) @splat(1) else .{ 0, 0, 0, 1 };
}
