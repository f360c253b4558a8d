// One triangle covers the picture, in a colour for each view.
#version 460
#extension GL_EXT_multiview : require

layout(location = 0) out vec3 tint;

void main() {
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
    tint = vec3(gl_InstanceIndex, gl_ViewIndex, 1);
}
