#version 460

layout(local_size_x = 2) in;
layout(binding = 0) uniform samplerBuffer weights;
layout(binding = 1, rg16f) uniform imageBuffer pairs;
layout(binding = 2, r32ui) uniform uimageBuffer counts;

void main() {
    int own = int(gl_LocalInvocationIndex);
    imageStore(pairs, own, imageLoad(pairs, own).yxzw * texelFetch(weights, own).x);
    imageAtomicAdd(counts, imageSize(counts) - 1, uint(textureSize(weights)));
}
