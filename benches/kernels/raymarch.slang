// Brightness of a 512 x 512 view of a signed distance field. Input: the eye's position.

[[vk::binding(0, 0)]] StructuredBuffer<float> src;
[[vk::binding(1, 0)]] RWStructuredBuffer<float> dst;

static const uint WIDTH = 512;
static const uint MAX_STEPS = 96;
static const float FAR = 20;

float smoothMin(float a, float b, float k) {
    float h = max(k - abs(a - b), 0) / k;
    return min(a, b) - h * h * k * 0.25;
}

float scene(float3 p) {
    float sphere = length(p - float3(-0.7, 0, 0)) - 0.9;
    float box = length(max(abs(p - float3(0.8, -0.2, 0)) - 0.5, 0)) - 0.1;
    float ground = p.y + 1 + 0.05 * sin(3 * p.x) * cos(3 * p.z);
    return min(smoothMin(sphere, box, 0.5), ground);
}

float slope(float3 p, float3 offset) {
    return scene(p + offset) - scene(p - offset);
}

float shade(float3 eye, float3 direction) {
    float travelled = 0;
    for (uint i = 0; i < MAX_STEPS; i++) {
        float clearance = scene(eye + direction * travelled);
        if (clearance < 0.001) break;
        travelled += clearance;
        if (travelled > FAR) return 0;
    }
    float3 p = eye + direction * travelled;
    float3 normal = normalize(float3(slope(p, float3(0.01, 0, 0)), slope(p, float3(0, 0.01, 0)), slope(p, float3(0, 0, 0.01))));
    return (0.1 + max(dot(normal, float3(0.48, 0.8, -0.36)), 0)) * exp(-0.1 * travelled);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 globalId : SV_DispatchThreadID) {
    uint i = globalId.x;
    float u = float(i % WIDTH) / WIDTH - 0.5;
    float v = 0.5 - float(i / WIDTH) / WIDTH;
    dst[i] = shade(float3(src[0], src[1], src[2]), normalize(float3(u, v, 1)));
}
