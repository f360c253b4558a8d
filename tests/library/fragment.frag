layout(binding = 1) uniform sampler2D picture;
layout(binding = 2) uniform texture2D bare;
layout(binding = 3) uniform sampler nearest;
layout(binding = 4) uniform sampler2D several[2];
layout(binding = 5) uniform texture2D unbounded[];
layout(binding = 6, rgba32f) uniform image2D canvas;

layout(location = 0) in vec2 uv;
layout(location = 1) noperspective in vec2 linear;
layout(location = 2) flat in vec2 level;
layout(location = 3) centroid in vec2 centred;
layout(location = 0) out vec4 colour;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    uint invocation = uint(at.y * 4 + at.x);
    vec2 curve = uv * uv.yy;
    CASES
    imageStore(canvas, at, vec4(curve, uv));
    if (invocation == 5u) discard;
    if (invocation == 10u) demote;
    colour = vec4(1);
}
