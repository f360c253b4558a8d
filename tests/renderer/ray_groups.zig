const gpu = @import("shader");
const ray = gpu.ray;

const scene = ray.scene("scene", .{ .binding = 0 });
const hits = gpu.buffer(gpu.Vec4, "hits", .{ .binding = 1 });

export fn main() callconv(ray.generation) void {
    const own = &hits[ray.launch_id[0]];
    own.* = @splat(-1);
    scene.trace(.{ .origin = .{ gpu.float(ray.launch_id[0]) + 0.25, 0.25, 0 }, .direction = .{ 0, 0, 1 } }, own);
}

export fn numbers() callconv(ray.closest_hit) void {
    ray.payload(gpu.Vec4).* = gpu.vec(.{ ray.instance_id, ray.instance_custom_index, ray.ray_geometry_index, gpu.primitive_id });
}

export fn corner() callconv(ray.closest_hit) void {
    ray.payload(gpu.Vec4).* = gpu.join(ray.hit_triangle_vertex_positions[1], ray.ray_tmax);
}
