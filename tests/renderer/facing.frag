// A face that is turned away gains blue.
#version 460

layout(location = 0) in vec3 tint;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(tint.rg, gl_FrontFacing ? 0 : 1, 1);
}
