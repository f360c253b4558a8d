// flags:
// flags: -O debug
// flags: --checks 3:0
// flags: -g
// has: OpRayQueryConfirmIntersectionKHR
// has: OpRayQueryGenerateIntersectionKHR
// has: OpRayQueryTerminateKHR
// has: OpRayQueryGetIntersectionTriangleVertexPositionsKHR
// has: OpRayQueryGetIntersectionWorldToObjectKHR
const gpu = @import("shader");

const scene = gpu.ray.scene("scene", .{ .binding = 0 });
const results = gpu.buffer(f32, "results", .{ .binding = 1 });

noinline fn start(height: f32) gpu.ray.Query {
    return scene.query(.{ .origin = .{ 0, height, 0 }, .direction = .{ 0, 0, 1 } });
}

noinline fn finish(query: gpu.ray.Query) f32 {
    while (query.next()) |hit| {
        if (hit.isTriangle()) {
            if (hit.barycentrics()[0] > 0.5 and hit.isFrontFace()) hit.confirm();
        } else if (hit.isOpaque()) hit.generate(hit.objectOrigin()[0] / hit.objectDirection()[1]) else query.terminate();
    }
    const hit = query.closest() orelse return 0;
    const place = hit.objectToWorld().mul(gpu.join(hit.positions()[2], 1)) + hit.worldToObject().columns[3];
    return hit.distance() + place[0] + gpu.float(hit.instance() + hit.customIndex() + hit.hitOffset() + hit.geometry() + hit.primitive());
}

fn bounce(depth: u32) f32 {
    if (depth == 0) return 0;
    const distance = finish(start(gpu.float(depth)));
    return bounce(depth - 1) * distance;
}

export fn main() callconv(gpu.compute(4, 1, 1)) void {
    const low, const high = .{ start(0), start(1) };
    gpu.barrier();
    results[gpu.local_invocation_index] = finish(low) + finish(high) + bounce(results.len);
}
