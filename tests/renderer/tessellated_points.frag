#version 460

layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(step(0.5, gl_PointCoord), 1, 1);
}
