// White where nothing lies ahead of the pixel.
#version 460
#extension GL_EXT_ray_query : require

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) out vec4 colour;

void main() {
    rayQueryEXT query;
    vec3 origin = vec3(gl_FragCoord.xy, 0);
    rayQueryInitializeEXT(query, scene, gl_RayFlagsTerminateOnFirstHitEXT, 0xff, origin, 0, vec3(0, 0, 1), 100);
    rayQueryProceedEXT(query);
    colour = vec4(vec3(rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT), 1);
}
