// Takes the middle of a patch of any size.
#version 460

layout(vertices = 1) out;

void main() {
    vec4 sum = vec4(0);
    for (int index = 0; index < gl_PatchVerticesIn; index++) sum += gl_in[index].gl_Position;
    gl_out[gl_InvocationID].gl_Position = sum / gl_PatchVerticesIn;
    gl_TessLevelOuter = float[](1, 1, 1, 1);
    gl_TessLevelInner = float[](1, 1);
}
