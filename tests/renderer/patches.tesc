// The first patch is red and the second green. The levels of two edges tell the three spacings apart.
#version 460

layout(vertices = 4) out;
layout(location = 0) patch out vec3 patch_tint;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    patch_tint = gl_PrimitiveID == 0 ? vec3(1, 0, 0) : vec3(0, 1, 0);
    gl_TessLevelOuter = float[](3.5, 2.5, 1, 1);
    gl_TessLevelInner = float[](2, 2);
}
