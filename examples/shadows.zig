//! Ray-traced soft shadows, on triangles and on spheres that an intersection shader finds within their boxes.
//!
//! zspv run examples/shadows.zig --size 640x360 --set scene=@examples/shadows.json -o shadows.png

const gpu = @import("shader");
const camera = @import("library/camera.zig");
const ray = gpu.ray;
const Vec3 = gpu.Vec3;

const scene = ray.scene("scene", .{ .binding = 0 });
const picture = gpu.image("picture", .{ .binding = 1, .format = .rgba8unorm, .access = .write_only });

const eye: Vec3 = .{ 0, 3, 8 };
const sun = gpu.normalize(.{ -3, 3, 1.2 });
const tints = [_]Vec3{ .{ 0.85, 0.82, 0.75 }, .{ 0.9, 0.6, 0.2 }, .{ 0.85, 0.2, 0.2 }, .{ 0.2, 0.45, 0.85 } };
const shadow_rays = 12;

const Hit = struct { place: Vec3, normal: Vec3, tint: Vec3 };

export fn generate() callconv(ray.generation) void {
    const pixel = gpu.xy(ray.launch_id);
    const point = gpu.add(gpu.float(pixel), 0.5) / gpu.float(gpu.xy(ray.launch_size));
    var found: ?Hit = null;
    scene.trace(.{ .origin = eye, .direction = camera.direction(eye, .{ 0, 0.6, 0 }, point) }, &found);
    const colour = if (found) |hit| shade(hit) else gpu.mix(.{ 0.4, 0.6, 0.9 }, .{ 0.9, 0.9, 1 }, 4 * point[1]);
    picture.store(gpu.int(pixel), gpu.join(colour, 1));
}

/// Asks how much of the sun's disc a point sees.
fn shade(hit: Hit) Vec3 {
    var seen: f32 = 0;
    for (0..shadow_rays) |index| {
        const angle, const radius = .{ 2.4 * gpu.float(index), 0.06 * @sqrt(gpu.float(index) / shadow_rays) };
        var is_lit = false;
        scene.trace(.{
            .origin = hit.place + gpu.mul(hit.normal, 0.001),
            .direction = sun + gpu.mul(.{ @cos(angle), @sin(angle), @sin(angle) }, radius),
            .flags = .{ .terminate_on_first_hit = true, .skip_closest_hit = true },
            .miss = 1,
        }, &is_lit);
        seen += gpu.float(is_lit) / shadow_rays;
    }
    return gpu.mul(hit.tint, 0.3 + 0.9 * seen * gpu.saturate(gpu.dot(hit.normal, sun)));
}

export fn sky() callconv(ray.miss) void {
    ray.payload(?Hit).* = null;
}

export fn light() callconv(ray.miss) void {
    ray.payload(bool).* = true;
}

/// `normal` is in the object's space.
fn land(normal: Vec3) void {
    const outwards = gpu.normalize(ray.objectToWorld().mul(gpu.join(normal, 0)));
    ray.payload(?Hit).* = .{
        .place = ray.world_ray_origin + gpu.mul(ray.world_ray_direction, ray.ray_tmax),
        .normal = gpu.faceforward(outwards, ray.world_ray_direction, outwards),
        .tint = tints[ray.instance_id],
    };
}

export fn triangle() callconv(ray.closest_hit) void {
    const a, const b, const c = ray.hit_triangle_vertex_positions;
    land(gpu.cross(b - a, c - a));
}

export fn sphere() callconv(ray.closest_hit) void {
    land(ray.attributes(Vec3));
}

/// The sphere has radius 1 in its object's space.
export fn findSphere() callconv(ray.intersection) void {
    const origin, const direction = .{ ray.object_ray_origin, ray.object_ray_direction };
    const a, const b = .{ gpu.dot(direction, direction), gpu.dot(origin, direction) };
    const discriminant = b * b - a * (gpu.dot(origin, origin) - 1);
    if (discriminant < 0) return;
    const distance = (-b - @sqrt(discriminant)) / a;
    _ = ray.report(distance, 0, origin + gpu.mul(direction, distance));
}
