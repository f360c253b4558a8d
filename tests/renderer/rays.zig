const gpu = @import("shader");
const ray = gpu.ray;

const scene = ray.scene("scene", .{ .binding = 0 });
const picture = gpu.image("picture", .{ .binding = 1, .format = .rgba8unorm, .access = .write_only });
const record = ray.record(extern struct { colour: gpu.Vec3 }, "record");
const seen = ray.payload(gpu.Vec3);

export fn main() callconv(ray.generation) void {
    const pixel = gpu.xy(ray.launch_id);
    var colour: gpu.Vec3 = undefined;
    scene.trace(.{ .origin = gpu.join(gpu.add(gpu.float(pixel), 0.5), 0), .direction = .{ 0, 0, 1 }, .hit_stride = 0 }, &colour);
    picture.store(gpu.int(pixel), gpu.join(colour, 1));
}

export fn sky() callconv(ray.miss) void {
    seen.* = .{ 0, 0, gpu.float(ray.launch_id[1] == ray.launch_size[1] - 1) };
}

export fn lit() callconv(ray.miss) void {
    ray.payload(bool).* = true;
}

export fn floor() callconv(ray.closest_hit) void {
    var is_lit = false;
    scene.trace(.{
        .origin = ray.world_ray_origin + gpu.mul(ray.ray_tmax, ray.world_ray_direction),
        .direction = .{ -1, 0, -1 },
        .min = 0.01,
        .flags = .{ .terminate_on_first_hit = true, .skip_closest_hit = true },
        .miss = 1,
    }, &is_lit);
    seen.* = if (is_lit) record.colour else .{ 1, 0, 0 };
}

export fn holes() callconv(ray.any_hit) void {
    if (ray.attributes(gpu.Vec2)[0] > 0.25) ray.ignore();
}

export fn disc() callconv(ray.closest_hit) void {
    seen.* = .{ 0, 1, 0 };
    ray.call(@intFromBool(ray.attributes(gpu.Vec2)[1] > 0), seen);
}

export fn round() callconv(ray.intersection) void {
    const origin = ray.worldToObject().mul(gpu.join(ray.world_ray_origin, 1));
    const distance = -origin[2] / ray.object_ray_direction[2];
    const offset = gpu.xy(origin + gpu.mul(distance, ray.object_ray_direction));
    if (gpu.length(offset) < 1) _ = ray.report(distance, 0, offset);
}

export fn keep() callconv(ray.callable) void {}

export fn add() callconv(ray.callable) void {
    ray.callableData(gpu.Vec3).* += record.colour;
}
