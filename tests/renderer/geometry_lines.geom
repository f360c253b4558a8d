// Draws a line in white, and the line between its neighbours in green.
#version 460

layout(lines_adjacency) in;
layout(line_strip, max_vertices = 4) out;
layout(location = 0) out vec3 tint;

void emit(int index, vec3 shade) {
    gl_Position = gl_in[index].gl_Position;
    tint = shade;
    EmitVertex();
}

void main() {
    emit(1, vec3(1));
    emit(2, vec3(1));
    EndPrimitive();
    emit(0, vec3(0, 1, 0));
    emit(3, vec3(0, 1, 0));
    EndPrimitive();
}
