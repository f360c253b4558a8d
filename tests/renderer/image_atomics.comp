#version 460
#extension GL_EXT_shader_atomic_float : require

layout(local_size_x = 4) in;
layout(binding = 0, r32ui) uniform uimage2D counts;
layout(binding = 1, r32i) uniform iimage3D least;
layout(binding = 2, r32f) uniform image2D sums;

void main() {
    uint own = gl_LocalInvocationIndex;
    imageAtomicAdd(counts, ivec2(0, 0), own);
    if (own == 0) imageAtomicCompSwap(counts, ivec2(1, 0), 5, imageAtomicExchange(counts, ivec2(2, 0), 1));
    imageAtomicMin(least, ivec3(0, 0, 1), -int(own));
    imageAtomicAdd(sums, ivec2(0, 0), 0.5);
}
