// Inclusive wrapping prefix sum of each run of 256 words, by doubling the distance.

[[vk::binding(0, 0)]] StructuredBuffer<uint> src;
[[vk::binding(1, 0)]] RWStructuredBuffer<uint> dst;

static const uint LANES = 256;

groupshared uint sums[LANES];

[shader("compute")]
[numthreads(256, 1, 1)]
void main(uint3 globalId : SV_DispatchThreadID, uint3 localId : SV_GroupThreadID) {
    uint lane = localId.x;
    uint i = globalId.x;
    sums[lane] = src[i];
    GroupMemoryBarrierWithGroupSync();

    for (uint span = 1; span < LANES; span *= 2) {
        uint earlier = lane >= span ? sums[lane - span] : 0;
        GroupMemoryBarrierWithGroupSync();
        sums[lane] += earlier;
        GroupMemoryBarrierWithGroupSync();
    }
    dst[i] = sums[lane];
}
