//! A scene of distance functions, with soft shadows, occlusion and fog.

const gpu = @import("shader");
const Vec3 = gpu.Vec3;
const mul = gpu.mul;
const normalize = gpu.normalize;

const frame = gpu.pushConstants(struct { size: gpu.Vec2, time: f32 }, "frame");
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

const far = 20;

const Surface = struct { gap: f32, albedo: Vec3 };

fn box(point: Vec3, extent: Vec3) f32 {
    const outside = @abs(point) - extent;
    return gpu.length(gpu.max(outside, 0)) + @min(@reduce(.Max, outside), 0);
}

fn torus(point: Vec3, radius: f32, thickness: f32) f32 {
    return gpu.length(gpu.vec2(gpu.length(gpu.xz(point)) - radius, point[1])) - thickness;
}

fn smoothUnion(a: f32, b: f32, width: f32) f32 {
    const overlap = @max(width - @abs(a - b), 0) / width;
    return @min(a, b) - overlap * overlap * width / 4;
}

fn nearer(a: Surface, b: Surface) Surface {
    return if (a.gap < b.gap) a else b;
}

fn scene(point: Vec3) Surface {
    const ball = gpu.distance(point, .{ 0, 0.7 + 0.3 * @sin(frame.time), 0 }) - 0.5;
    const ring = torus(point - Vec3{ 0, 0.25, 0 }, 0.8, 0.2);
    const block = box(point - Vec3{ 1.7, 0.5, 0.4 }, .{ 0.3, 0.45, 0.3 }) - 0.05;
    const tile = 0.5 + 0.2 * @sin(point[0] * 3) * @sin(point[2] * 3);
    const solids = nearer(.{ .gap = smoothUnion(ball, ring, 0.4), .albedo = .{ 0.9, 0.3, 0.2 } }, .{ .gap = block, .albedo = .{ 0.2, 0.5, 0.9 } });
    return nearer(solids, .{ .gap = point[1], .albedo = @splat(tile) });
}

fn normalAt(point: Vec3) Vec3 {
    const here = scene(point).gap;
    return normalize(Vec3{
        scene(point + Vec3{ 0.01, 0, 0 }).gap - here,
        scene(point + Vec3{ 0, 0.01, 0 }).gap - here,
        scene(point + Vec3{ 0, 0, 0.01 }).gap - here,
    });
}

fn march(origin: Vec3, direction: Vec3) f32 {
    var travelled: f32 = 0;
    for (0..96) |_| {
        const gap = scene(origin + mul(direction, travelled)).gap;
        if (gap < 0.001 or travelled > far) break;
        travelled += gap;
    }
    return @min(travelled, far);
}

fn shadow(origin: Vec3, direction: Vec3) f32 {
    var lit: f32 = 1;
    var travelled: f32 = 0.05;
    for (0..24) |_| {
        const gap = scene(origin + mul(direction, travelled)).gap;
        lit = @min(lit, 8 * gap / travelled);
        travelled += gpu.clamp(gap, 0.02, 0.3);
    }
    return @max(lit, 0);
}

fn occlusion(point: Vec3, normal: Vec3) f32 {
    var open: f32 = 1;
    var reach: f32 = 0.05;
    while (reach < 0.5) : (reach *= 2) {
        open -= 0.2 * (1 - scene(point + mul(normal, reach)).gap / reach);
    }
    return open;
}

export fn main() callconv(gpu.fragment) void {
    const screen = gpu.div(mul(2, gpu.xy(gpu.frag_coord)) - frame.size, frame.size[1]);
    const eye = Vec3{ 3 * @sin(frame.time), 1.8, -3 * @cos(frame.time) };
    const forward = normalize(Vec3{ 0.5, 0.4, 0 } - eye);
    const right = normalize(gpu.cross(.{ 0, 1, 0 }, forward));
    const direction = normalize(gpu.Mat3.from(.{ right, gpu.cross(right, forward), forward }).mul(gpu.join(screen, 1.6)));

    const depth = march(eye, direction);
    const point = eye + mul(direction, depth);
    const normal = normalAt(point);
    const sun = normalize(Vec3{ 0.6, 0.8, -0.4 });
    const direct = @max(gpu.dot(normal, sun), 0) * shadow(point, sun);
    const ambient = (0.2 + 0.1 * normal[1]) * occlusion(point, normal);
    const shine = gpu.pow(@max(gpu.dot(gpu.reflect(direction, normal), sun), 0), 24);
    const light = gpu.mix(mul(scene(point).albedo, direct + ambient), 1, shine * direct);
    colour.* = gpu.join(@sqrt(gpu.mix(light, .{ 0.6, 0.7, 0.9 }, gpu.smoothstep(4, far, depth))), 1);
}
