// The second view adds blue to each triangle of a tessellation.
#version 460
#extension GL_EXT_multiview : require

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec3 given[];
layout(location = 0) out vec3 tint;

void main() {
    for (int index = 0; index < 3; index++) {
        gl_Position = gl_in[index].gl_Position;
        tint = given[index] + vec3(0, 0, gl_ViewIndex);
        EmitVertex();
    }
    EndPrimitive();
}
