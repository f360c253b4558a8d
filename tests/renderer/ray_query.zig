const gpu = @import("shader");

const scene = gpu.ray.scene("scene", .{ .binding = 0 });
const hits = gpu.buffer(gpu.IVec4, "hits", .{ .binding = 1 });

noinline fn start(x: f32) gpu.ray.Query {
    return scene.query(.{ .origin = .{ x, 0.25, 0 }, .direction = .{ 0, 0, 1 }, .mask = 1 });
}

export fn main() callconv(gpu.compute(5, 1, 1)) void {
    const query = start(gpu.float(gpu.local_invocation_id[0]) + 0.25);
    // A second query must leave the first alone.
    const other = start(-100);
    while (query.next()) |hit| {
        if (!hit.isTriangle()) hit.generate(7) else if (hit.primitive() == 1) hit.confirm();
    }
    if (other.next() != null) return;
    const hit = query.closest() orelse return;
    hits[gpu.local_invocation_id[0]] = .{ if (hit.isTriangle()) 1 else 2, gpu.int(hit.customIndex()), @round(hit.distance()), 0 };
}
