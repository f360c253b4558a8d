#version 460

layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(gl_PrimitiveID == 1, gl_PrimitiveID == 2, 0, 1);
}
