// A ray towards the light has met nothing.
#version 460
#extension GL_EXT_ray_tracing : require

layout(location = 1) rayPayloadInEXT uint is_lit;

void main() {
    is_lit = 1;
}
