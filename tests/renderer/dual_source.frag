// The first triangle is red. The second is cyan, and covers only the green of what is there.
#version 460

layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 coverage;

void main() {
    colour = gl_PrimitiveID == 0 ? vec4(1, 0, 0, 1) : vec4(0, 1, 1, 1);
    coverage = gl_PrimitiveID == 0 ? vec4(1) : vec4(0, 1, 0, 1);
}
