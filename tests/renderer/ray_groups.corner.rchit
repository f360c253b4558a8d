#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_tracing_position_fetch : require

layout(location = 0) rayPayloadInEXT vec4 found;

void main() {
    found = vec4(gl_HitTriangleVertexPositionsEXT[1], gl_HitTEXT);
}
