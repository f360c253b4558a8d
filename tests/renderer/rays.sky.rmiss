// Blue in the last row, and black elsewhere.
#version 460
#extension GL_EXT_ray_tracing : require

layout(location = 0) rayPayloadInEXT vec3 seen;

void main() {
    seen = vec3(0, 0, gl_LaunchIDEXT.y == gl_LaunchSizeEXT.y - 1);
}
