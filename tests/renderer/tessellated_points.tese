// A point at each corner of a square around the patch.
#version 460

layout(quads, point_mode) in;

void main() {
    gl_Position = gl_in[0].gl_Position + vec4((gl_TessCoord.xy - 0.5) * vec2(0.75, 1), 0, 0);
    gl_PointSize = 2;
}
