#version 460
// A scene of distance functions, with soft shadows, occlusion and fog.
layout(push_constant) uniform Frame { vec2 size; float time; } frame;
layout(location = 0) out vec4 colour;

const float far = 20.0;

struct Surface { float gap; vec3 albedo; };

float box(vec3 point, vec3 extent) {
    vec3 outside = abs(point) - extent;
    return length(max(outside, 0.0)) + min(max(outside.x, max(outside.y, outside.z)), 0.0);
}

float torus(vec3 point, float radius, float thickness) {
    return length(vec2(length(point.xz) - radius, point.y)) - thickness;
}

float smoothUnion(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0.0) / width;
    return min(a, b) - overlap * overlap * width / 4.0;
}

Surface nearer(Surface a, Surface b) {
    return a.gap < b.gap ? a : b;
}

Surface scene(vec3 point) {
    float ball = distance(point, vec3(0.0, 0.7 + 0.3 * sin(frame.time), 0.0)) - 0.5;
    float ring = torus(point - vec3(0.0, 0.25, 0.0), 0.8, 0.2);
    float block = box(point - vec3(1.7, 0.5, 0.4), vec3(0.3, 0.45, 0.3)) - 0.05;
    float tile = 0.5 + 0.2 * sin(point.x * 3.0) * sin(point.z * 3.0);
    Surface solids = nearer(Surface(smoothUnion(ball, ring, 0.4), vec3(0.9, 0.3, 0.2)), Surface(block, vec3(0.2, 0.5, 0.9)));
    return nearer(solids, Surface(point.y, vec3(tile)));
}

vec3 normalAt(vec3 point) {
    float here = scene(point).gap;
    return normalize(vec3(
        scene(point + vec3(0.01, 0.0, 0.0)).gap - here,
        scene(point + vec3(0.0, 0.01, 0.0)).gap - here,
        scene(point + vec3(0.0, 0.0, 0.01)).gap - here));
}

float march(vec3 origin, vec3 direction) {
    float travelled = 0.0;
    for (int i = 0; i < 96; i++) {
        float gap = scene(origin + direction * travelled).gap;
        if (gap < 0.001 || travelled > far) break;
        travelled += gap;
    }
    return min(travelled, far);
}

float shadow(vec3 origin, vec3 direction) {
    float lit = 1.0;
    float travelled = 0.05;
    for (int i = 0; i < 24; i++) {
        float gap = scene(origin + direction * travelled).gap;
        lit = min(lit, 8.0 * gap / travelled);
        travelled += clamp(gap, 0.02, 0.3);
    }
    return max(lit, 0.0);
}

float occlusion(vec3 point, vec3 normal) {
    float open = 1.0;
    for (float reach = 0.05; reach < 0.5; reach *= 2.0) {
        open -= 0.2 * (1.0 - scene(point + normal * reach).gap / reach);
    }
    return open;
}

void main() {
    vec2 screen = (2.0 * gl_FragCoord.xy - frame.size) / frame.size.y;
    vec3 eye = vec3(3.0 * sin(frame.time), 1.8, -3.0 * cos(frame.time));
    vec3 forward = normalize(vec3(0.5, 0.4, 0.0) - eye);
    vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), forward));
    vec3 direction = normalize(mat3(right, cross(right, forward), forward) * vec3(screen, 1.6));

    float depth = march(eye, direction);
    vec3 point = eye + direction * depth;
    vec3 normal = normalAt(point);
    vec3 sun = normalize(vec3(0.6, 0.8, -0.4));
    float direct = max(dot(normal, sun), 0.0) * shadow(point, sun);
    float ambient = (0.2 + 0.1 * normal.y) * occlusion(point, normal);
    float shine = pow(max(dot(reflect(direction, normal), sun), 0.0), 24.0);
    vec3 light = mix(scene(point).albedo * (direct + ambient), vec3(1.0), shine * direct);
    colour = vec4(sqrt(mix(light, vec3(0.6, 0.7, 0.9), smoothstep(4.0, far, depth))), 1.0);
}
