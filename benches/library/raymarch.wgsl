// A scene of distance functions, with soft shadows, occlusion and fog.

struct Frame { size: vec2f, time: f32 }
var<immediate> frame: Frame;

const far = 20.0;

struct Surface { gap: f32, albedo: vec3f }

fn box(point: vec3f, extent: vec3f) -> f32 {
    let outside = abs(point) - extent;
    return length(max(outside, vec3f(0.0))) + min(max(outside.x, max(outside.y, outside.z)), 0.0);
}

fn torus(point: vec3f, radius: f32, thickness: f32) -> f32 {
    return length(vec2f(length(point.xz) - radius, point.y)) - thickness;
}

fn smooth_union(a: f32, b: f32, width: f32) -> f32 {
    let overlap = max(width - abs(a - b), 0.0) / width;
    return min(a, b) - overlap * overlap * width / 4.0;
}

fn nearer(a: Surface, b: Surface) -> Surface {
    if a.gap < b.gap { return a; }
    return b;
}

fn scene(point: vec3f) -> Surface {
    let ball = distance(point, vec3f(0.0, 0.7 + 0.3 * sin(frame.time), 0.0)) - 0.5;
    let ring = torus(point - vec3f(0.0, 0.25, 0.0), 0.8, 0.2);
    let block = box(point - vec3f(1.7, 0.5, 0.4), vec3f(0.3, 0.45, 0.3)) - 0.05;
    let tile = 0.5 + 0.2 * sin(point.x * 3.0) * sin(point.z * 3.0);
    let solids = nearer(Surface(smooth_union(ball, ring, 0.4), vec3f(0.9, 0.3, 0.2)), Surface(block, vec3f(0.2, 0.5, 0.9)));
    return nearer(solids, Surface(point.y, vec3f(tile)));
}

fn normal_at(point: vec3f) -> vec3f {
    let here = scene(point).gap;
    return normalize(vec3f(
        scene(point + vec3f(0.01, 0.0, 0.0)).gap - here,
        scene(point + vec3f(0.0, 0.01, 0.0)).gap - here,
        scene(point + vec3f(0.0, 0.0, 0.01)).gap - here));
}

fn march(origin: vec3f, direction: vec3f) -> f32 {
    var travelled = 0.0;
    for (var i = 0; i < 96; i++) {
        let gap = scene(origin + direction * travelled).gap;
        if gap < 0.001 || travelled > far { break; }
        travelled += gap;
    }
    return min(travelled, far);
}

fn shadow(origin: vec3f, direction: vec3f) -> f32 {
    var lit = 1.0;
    var travelled = 0.05;
    for (var i = 0; i < 24; i++) {
        let gap = scene(origin + direction * travelled).gap;
        lit = min(lit, 8.0 * gap / travelled);
        travelled += clamp(gap, 0.02, 0.3);
    }
    return max(lit, 0.0);
}

fn occlusion(point: vec3f, normal: vec3f) -> f32 {
    var open = 1.0;
    for (var reach = 0.05; reach < 0.5; reach *= 2.0) {
        open -= 0.2 * (1.0 - scene(point + normal * reach).gap / reach);
    }
    return open;
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let screen = (2.0 * position.xy - frame.size) / frame.size.y;
    let eye = vec3f(3.0 * sin(frame.time), 1.8, -3.0 * cos(frame.time));
    let forward = normalize(vec3f(0.5, 0.4, 0.0) - eye);
    let right = normalize(cross(vec3f(0.0, 1.0, 0.0), forward));
    let direction = normalize(mat3x3f(right, cross(right, forward), forward) * vec3f(screen, 1.6));

    let depth = march(eye, direction);
    let point = eye + direction * depth;
    let normal = normal_at(point);
    let sun = normalize(vec3f(0.6, 0.8, -0.4));
    let direct = max(dot(normal, sun), 0.0) * shadow(point, sun);
    let ambient = (0.2 + 0.1 * normal.y) * occlusion(point, normal);
    let shine = pow(max(dot(reflect(direction, normal), sun), 0.0), 24.0);
    let light = mix(scene(point).albedo * (direct + ambient), vec3f(1.0), shine * direct);
    return vec4f(sqrt(mix(light, vec3f(0.6, 0.7, 0.9), smoothstep(4.0, far, depth))), 1.0);
}
