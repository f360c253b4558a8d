// The record's colour in the light, and red in a shadow.
#version 460
#extension GL_EXT_ray_tracing : require

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT vec3 seen;
layout(location = 1) rayPayloadEXT uint is_lit;
layout(shaderRecordEXT) buffer Record { vec3 colour; } record;

void main() {
    vec3 point = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
    uint flags = gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;
    is_lit = 0;
    traceRayEXT(scene, flags, 0xff, 0, 0, 1, point, 0.01, vec3(-1, 0, -1), 100, 1);
    seen = is_lit == 1 ? record.colour : vec3(1, 0, 0);
}
