// Places each vertex where the host says.
#version 460

layout(location = 0) in vec2 corner;

void main() {
    gl_Position = vec4(corner, 0, 1);
}
