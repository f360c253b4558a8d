// A scene of distance functions, with soft shadows, occlusion and fog.

struct Frame { float2 size; float time; };
[[vk::push_constant]] ConstantBuffer<Frame> frame;

static const float far = 20.0;

struct Surface { float gap; float3 albedo; };

float box(float3 point, float3 extent) {
    float3 outside = abs(point) - extent;
    return length(max(outside, 0.0)) + min(max(outside.x, max(outside.y, outside.z)), 0.0);
}

float torus(float3 point, float radius, float thickness) {
    return length(float2(length(point.xz) - radius, point.y)) - thickness;
}

float smoothUnion(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0.0) / width;
    return min(a, b) - overlap * overlap * width / 4.0;
}

Surface nearer(Surface a, Surface b) {
    if (a.gap < b.gap) return a;
    return b;
}

Surface scene(float3 point) {
    float ball = distance(point, float3(0.0, 0.7 + 0.3 * sin(frame.time), 0.0)) - 0.5;
    float ring = torus(point - float3(0.0, 0.25, 0.0), 0.8, 0.2);
    float block = box(point - float3(1.7, 0.5, 0.4), float3(0.3, 0.45, 0.3)) - 0.05;
    float tile = 0.5 + 0.2 * sin(point.x * 3.0) * sin(point.z * 3.0);
    Surface solids = nearer(Surface(smoothUnion(ball, ring, 0.4), float3(0.9, 0.3, 0.2)), Surface(block, float3(0.2, 0.5, 0.9)));
    return nearer(solids, Surface(point.y, float3(tile)));
}

float3 normalAt(float3 point) {
    float here = scene(point).gap;
    return normalize(float3(
        scene(point + float3(0.01, 0.0, 0.0)).gap - here,
        scene(point + float3(0.0, 0.01, 0.0)).gap - here,
        scene(point + float3(0.0, 0.0, 0.01)).gap - here));
}

float march(float3 origin, float3 direction) {
    float travelled = 0.0;
    for (int i = 0; i < 96; i++) {
        float gap = scene(origin + direction * travelled).gap;
        if (gap < 0.001 || travelled > far) break;
        travelled += gap;
    }
    return min(travelled, far);
}

float shadow(float3 origin, float3 direction) {
    float lit = 1.0;
    float travelled = 0.05;
    for (int i = 0; i < 24; i++) {
        float gap = scene(origin + direction * travelled).gap;
        lit = min(lit, 8.0 * gap / travelled);
        travelled += clamp(gap, 0.02, 0.3);
    }
    return max(lit, 0.0);
}

float occlusion(float3 point, float3 normal) {
    float open = 1.0;
    for (float reach = 0.05; reach < 0.5; reach *= 2.0) {
        open -= 0.2 * (1.0 - scene(point + normal * reach).gap / reach);
    }
    return open;
}

[shader("fragment")]
float4 main(float4 position : SV_Position) : SV_Target {
    float2 screen = (2.0 * position.xy - frame.size) / frame.size.y;
    float3 eye = float3(3.0 * sin(frame.time), 1.8, -3.0 * cos(frame.time));
    float3 forward = normalize(float3(0.5, 0.4, 0.0) - eye);
    float3 right = normalize(cross(float3(0.0, 1.0, 0.0), forward));
    float3 direction = normalize(mul(float3(screen, 1.6), float3x3(right, cross(right, forward), forward)));

    float depth = march(eye, direction);
    float3 point = eye + direction * depth;
    float3 normal = normalAt(point);
    float3 sun = normalize(float3(0.6, 0.8, -0.4));
    float direct = max(dot(normal, sun), 0.0) * shadow(point, sun);
    float ambient = (0.2 + 0.1 * normal.y) * occlusion(point, normal);
    float shine = pow(max(dot(reflect(direction, normal), sun), 0.0), 24.0);
    float3 light = lerp(scene(point).albedo * (direct + ambient), float3(1.0), shine * direct);
    return float4(sqrt(lerp(light, float3(0.6, 0.7, 0.9), smoothstep(4.0, far, depth))), 1.0);
}
