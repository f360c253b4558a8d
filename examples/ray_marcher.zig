//! Marches rays through a distance field, with soft shadows. An optional says whether a ray hit.
//!
//! zspv run examples/ray_marcher.zig --set frame.time=0.5 -o ray_marcher.png

const gpu = @import("shader");
const Vec3 = gpu.Vec3;
const vec3 = gpu.vec3;

const Frame = extern struct { resolution: gpu.Vec2, time: f32 };
const frame = gpu.uniform(Frame, "frame", .{ .binding = 0 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

const sun = gpu.normalize(Vec3{ -0.6, 0.7, 0.4 });
const sky = Vec3{ 0.55, 0.7, 0.95 };
const nudges = gpu.Mat3.identity.scale(0.001).columns;

const Ray = struct {
    origin: Vec3,
    direction: Vec3,

    fn at(ray: Ray, length: f32) Vec3 {
        return ray.origin + gpu.scale(ray.direction, length);
    }

    fn march(ray: Ray) ?f32 {
        var length: f32 = 0;
        for (0..160) |_| {
            const gap = field(ray.at(length));
            if (gap < 0.001 * length) return length;
            length += gap;
            if (length > 40) break;
        }
        return null;
    }

    /// From 0 in full shadow to 1 in full light.
    fn clearance(ray: Ray) f32 {
        var least: f32 = 1;
        var length: f32 = 0.03;
        while (length < 6 and least > 0.001) {
            const gap = field(ray.at(length));
            least = @min(least, 10 * gap / length);
            length += gpu.clamp(gap, 0.01, 0.1);
        }
        return @max(least, 0);
    }
};

/// The distance to the nearest surface: a floor, and a ball that melts into a ring.
fn field(point: Vec3) f32 {
    const ball = gpu.distance(point, vec3(0, 0.85 + 0.3 * @sin(frame.time), 0)) - 0.6;
    const ring = gpu.length(gpu.vec2(gpu.length(gpu.swizzle(point, .xz)) - 0.95, point[1] - 0.3)) - 0.28;
    const blend = @max(0.4 - @abs(ball - ring), 0);
    return @min(point[1], @min(ball, ring) - blend * blend / 1.6);
}

fn shade(point: Vec3) Vec3 {
    var slope: Vec3 = undefined;
    inline for (nudges, 0..) |nudge, axis| slope[axis] = field(point + nudge) - field(point - nudge);
    const normal = gpu.normalize(slope);
    const tile = 0.4 + 0.2 * gpu.mod(@floor(point[0]) + @floor(point[2]), 2);
    const surface: Vec3 = if (point[1] < 0.04) @splat(tile) else .{ 0.9, 0.3, 0.05 };
    const direct = @max(gpu.dot(normal, sun), 0) * Ray.clearance(.{ .origin = point + gpu.scale(normal, 0.02), .direction = sun });
    return surface * gpu.fma(sky, 0.2 + 0.1 * normal[1], direct);
}

export fn main() callconv(gpu.fragment) void {
    const pixel = gpu.swizzle(gpu.frag_coord, .xy) - gpu.scale(frame.resolution, 0.5);
    const x, const y = gpu.scale(pixel, 1 / frame.resolution[1]);
    const ray: Ray = .{ .origin = .{ 0, 1.7, 4 }, .direction = gpu.normalize(vec3(x, -y - 0.3, -1.2)) };
    const linear = if (ray.march()) |length| gpu.mix(shade(ray.at(length)), sky, gpu.smoothstep(4, 22, length)) else sky;
    colour.* = gpu.join(gpu.pow(linear, 1.0 / 2.2), 1);
}
