layout(local_size_x = 4, local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;

layout(binding = 1) uniform Uniforms { vec4 offset; mat3 turn; } uniforms;
layout(set = 1, binding = 0) readonly buffer Stored { vec4 offset; mat3 turn; } stored;
layout(push_constant) uniform Pushed { vec4 offset; mat3 turn; } pushed;
layout(constant_id = 3) const float replaced = 1;
layout(constant_id = 4) const int kept = -7;
layout(constant_id = 5) const bool flag = true;
shared uint words[16];

void main() {
    uint invocation = gl_GlobalInvocationID.x;
    uint word = (invocation + 1u) * 0x9e3779b1u >> 3;
    int n = int(word % 17u) - 5;
    vec2 v = vec2(n, 1.5);
    bool odd = word % 2u == 1u, odd_lane = gl_SubgroupInvocationID % 2u == 1u;
    uvec4 bits = subgroupBallot(invocation % 3u != 0u);
    words[gl_LocalInvocationIndex] = word;
    subgroupBarrier();
    memoryBarrier();
    groupMemoryBarrier();
    memoryBarrierBuffer();
    memoryBarrierShared();
    memoryBarrierImage();
    barrier();
    debugPrintfEXT("%u", invocation);
    CASES
}
