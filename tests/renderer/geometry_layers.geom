// The second invocation mirrors the triangle, into the second layer.
#version 460

layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) out vec3 tint;

void main() {
    for (int index = 0; index < 3; index++) {
        gl_Position = gl_in[index].gl_Position * vec4(1 - 2 * gl_InvocationID, 1, 1, 1);
        gl_Layer = gl_InvocationID;
        tint = vec3(1, gl_InvocationID, 0);
        EmitVertex();
    }
    EndPrimitive();
}
