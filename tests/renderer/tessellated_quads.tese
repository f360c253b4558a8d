#version 460

layout(quads, fractional_odd_spacing, ccw) in;
layout(location = 0) patch in vec3 patch_tint;
layout(location = 0) out vec3 tint;
layout(binding = 0) buffer Seen { uvec2 bits; } seen;
layout(binding = 1) buffer Points { uint counts[]; } points;

// A point may be evaluated more than once, and counts only the first time.
void count(uint edge, float along) {
    uint bit = 1u << uint(round(along * 31));
    if ((atomicOr(seen.bits[edge], bit) & bit) == 0) atomicAdd(points.counts[edge], 1);
}

void main() {
    vec2 at = gl_TessCoord.xy;
    if (at.x == 0) count(0, at.y);
    if (at.y == 0) count(1, at.x);
    gl_Position = mix(
        mix(gl_in[0].gl_Position, gl_in[1].gl_Position, at.x),
        mix(gl_in[2].gl_Position, gl_in[3].gl_Position, at.x),
        at.y);
    tint = patch_tint;
}
