// What each ray meets first: nothing (0), a triangle (1) or a box (2); its instance's number; and how far it is.
#version 460
#extension GL_EXT_ray_query : require

layout(local_size_x = 5) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Hits { ivec4 hits[]; };

void main() {
    rayQueryEXT query;
    vec3 origin = vec3(gl_LocalInvocationID.x + 0.25, 0.25, 0);
    rayQueryInitializeEXT(query, scene, gl_RayFlagsNoneEXT, 1, origin, 0, vec3(0, 0, 1), 100);
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionAABBEXT) {
            rayQueryGenerateIntersectionEXT(query, 7);
        } else if (rayQueryGetIntersectionPrimitiveIndexEXT(query, false) == 1) {
            rayQueryConfirmIntersectionEXT(query);
        }
    }
    uint kind = rayQueryGetIntersectionTypeEXT(query, true);
    if (kind == gl_RayQueryCommittedIntersectionNoneEXT) return;
    int number = rayQueryGetIntersectionInstanceCustomIndexEXT(query, true);
    hits[gl_LocalInvocationID.x] = ivec4(kind, number, round(rayQueryGetIntersectionTEXT(query, true)), 0);
}
