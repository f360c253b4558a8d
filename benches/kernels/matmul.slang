// Product of two 256 x 256 row-major matrices, stored one after the other, in 16 x 16 tiles.

[[vk::binding(0, 0)]] StructuredBuffer<float> src;
[[vk::binding(1, 0)]] RWStructuredBuffer<float> dst;

static const uint N = 256;
static const uint TILE = 16;

groupshared float aTile[TILE][TILE];
groupshared float bTile[TILE][TILE];

[shader("compute")]
[numthreads(16, 16, 1)]
void main(uint3 groupId : SV_GroupID, uint3 localId : SV_GroupThreadID) {
    uint x = localId.x;
    uint y = localId.y;
    uint row = groupId.x / (N / TILE) * TILE + y;
    uint column = groupId.x % (N / TILE) * TILE + x;

    float sum = 0;
    for (uint t = 0; t < N / TILE; t++) {
        aTile[y][x] = src[row * N + t * TILE + x];
        bTile[y][x] = src[N * N + (t * TILE + y) * N + column];
        GroupMemoryBarrierWithGroupSync();
        for (uint k = 0; k < TILE; k++) sum += aTile[y][k] * bTile[k][x];
        GroupMemoryBarrierWithGroupSync();
    }
    dst[row * N + column] = sum;
}
