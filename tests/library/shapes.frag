layout(binding = 1) uniform sampler2DShadow shadow;
layout(binding = 2) uniform isampler1D line;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform samplerCubeArray cubes;
layout(binding = 5) uniform usampler2DArray layers;
layout(binding = 6) uniform sampler2DMS multi;
layout(binding = 7, r32i) readonly uniform iimageCube faces;
layout(location = 0) sample in vec2 point;

void main() {
    vec4 at = vec4(point, point.yx * vec2(0.75, 2));
    uint invocation = uint(gl_FragCoord.y) * 4u + uint(gl_FragCoord.x);
    CASES
}
