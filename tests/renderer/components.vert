#version 460

layout(location = 0) in vec3 corner;
layout(location = 0, component = 0) out vec2 red_green;
layout(location = 0, component = 2) invariant out float blue;
invariant gl_Position;

void main() {
    gl_Position = vec4(corner, 1);
    red_green = vec2(0, 1);
    blue = gl_VertexIndex / 3;
}
