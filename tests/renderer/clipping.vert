// Two triangles cover the picture. The first loses its left half, and the second is culled.
#version 460

layout(location = 0) out vec3 tint;
out float gl_ClipDistance[1];
out float gl_CullDistance[1];

void main() {
    vec2 corner = vec2(gl_VertexIndex % 3 == 1 ? 3 : -1, gl_VertexIndex % 3 == 2 ? 3 : -1);
    gl_Position = vec4(corner, 0, 1);
    gl_ClipDistance[0] = corner.x;
    gl_CullDistance[0] = gl_VertexIndex < 3 ? 1 : -1;
    tint = vec3(gl_VertexIndex / 3, 1, 0);
}
