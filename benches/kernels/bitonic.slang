// Sorts each run of 512 words with a bitonic network in shared memory.

[[vk::binding(0, 0)]] StructuredBuffer<uint> src;
[[vk::binding(1, 0)]] RWStructuredBuffer<uint> dst;

static const uint LANES = 256;
static const uint COUNT = 2 * LANES;

groupshared uint keys[COUNT];

void order(uint low, uint high, bool ascending) {
    uint a = keys[low];
    uint b = keys[high];
    if ((a > b) == ascending) {
        keys[low] = b;
        keys[high] = a;
    }
}

[shader("compute")]
[numthreads(256, 1, 1)]
void main(uint3 groupId : SV_GroupID, uint3 localId : SV_GroupThreadID) {
    uint lane = localId.x;
    uint first = groupId.x * COUNT + lane;
    keys[lane] = src[first];
    keys[lane + LANES] = src[first + LANES];
    GroupMemoryBarrierWithGroupSync();

    for (uint run = 2; run <= COUNT; run *= 2) {
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            uint low = 2 * lane - (lane & (gap - 1));
            order(low, low + gap, (low & run) == 0);
            GroupMemoryBarrierWithGroupSync();
        }
    }
    dst[first] = keys[lane];
    dst[first + LANES] = keys[lane + LANES];
}
