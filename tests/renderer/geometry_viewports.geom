// Each point becomes a square, in the viewport of its number.
#version 460

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

void main() {
    for (int index = 0; index < 4; index++) {
        gl_Position = gl_in[0].gl_Position + vec4(index % 2, index / 2, 0, 0);
        gl_ViewportIndex = gl_PrimitiveIDIn;
        gl_PrimitiveID = gl_PrimitiveIDIn + 1;
        EmitVertex();
    }
    EndPrimitive();
}
