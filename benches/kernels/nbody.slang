// One Euler step for 2048 bodies. Each is two vectors: position with mass, then velocity.

[[vk::binding(0, 0)]] StructuredBuffer<float4> src;
[[vk::binding(1, 0)]] RWStructuredBuffer<float4> dst;

static const uint BODIES = 2048;
static const float SOFTENING = 0.01;
static const float TIME_STEP = 0.001;

float3 pull(float3 position, float4 other) {
    float3 offset = other.xyz - position;
    float inv = 1 / sqrt(dot(offset, offset) + SOFTENING);
    return offset * (other.w * inv * inv * inv);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 globalId : SV_DispatchThreadID) {
    uint i = globalId.x;
    float4 body = src[2 * i];

    float3 acceleration = float3(0);
    for (uint j = 0; j < BODIES; j++) acceleration += pull(body.xyz, src[2 * j]);

    float3 velocity = src[2 * i + 1].xyz + acceleration * TIME_STEP;
    dst[2 * i] = float4(body.xyz + velocity * TIME_STEP, body.w);
    dst[2 * i + 1] = float4(velocity, 0);
}
