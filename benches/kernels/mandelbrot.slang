// Escape counts of a 512 x 512 view. Input: left edge, top edge, pixel size.

[[vk::binding(0, 0)]] StructuredBuffer<float> src;
[[vk::binding(1, 0)]] RWStructuredBuffer<uint> dst;

static const uint WIDTH = 512;
static const uint MAX_STEPS = 256;

uint escapeTime(float cx, float cy) {
    float x = 0, y = 0;
    uint steps = 0;
    for (; steps < MAX_STEPS && x * x + y * y <= 4; steps++) {
        float nextX = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = nextX;
    }
    return steps;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 globalId : SV_DispatchThreadID) {
    uint i = globalId.x;
    dst[i] = escapeTime(src[0] + float(i % WIDTH) * src[2], src[1] + float(i / WIDTH) * src[2]);
}
