// Sums each run of 1024 floats with a tree in shared memory.

[[vk::binding(0, 0)]] StructuredBuffer<float> src;
[[vk::binding(1, 0)]] RWStructuredBuffer<float> dst;

static const uint LANES = 256;
static const uint PER_LANE = 4;

groupshared float partial[LANES];

[shader("compute")]
[numthreads(256, 1, 1)]
void main(uint3 groupId : SV_GroupID, uint3 localId : SV_GroupThreadID) {
    uint lane = localId.x;
    uint group = groupId.x;

    float sum = 0;
    for (uint k = 0; k < PER_LANE; k++) sum += src[(group * PER_LANE + k) * LANES + lane];
    partial[lane] = sum;
    GroupMemoryBarrierWithGroupSync();

    for (uint stride = LANES / 2; stride > 0; stride /= 2) {
        if (lane < stride) partial[lane] += partial[lane + stride];
        GroupMemoryBarrierWithGroupSync();
    }
    if (lane == 0) dst[group] = partial[0];
}
