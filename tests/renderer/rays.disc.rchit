// Asks the callable of the disc's side for a colour.
#version 460
#extension GL_EXT_ray_tracing : require

layout(location = 0) rayPayloadInEXT vec3 seen;
layout(location = 0) callableDataEXT vec3 paint;
hitAttributeEXT vec2 offset;

void main() {
    paint = vec3(0, 1, 0);
    executeCallableEXT(offset.y > 0 ? 1 : 0, 0);
    seen = paint;
}
