#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint layer;
layout(location = 0) out vec4 colour;
layout(constant_id = 3) const float gain = 1.5;
layout(constant_id = 4) const bool flip = true;
layout(set = 0, binding = 0) uniform Camera { mat4 view; vec3 tints[2]; float fade; } camera;
layout(set = 0, binding = 1) uniform sampler2D maps[4];
layout(set = 1, binding = 0) uniform texture2D plain;
layout(set = 1, binding = 1) uniform sampler filtering;
layout(set = 2, binding = 5, rgba8) uniform writeonly image2D copy;
layout(push_constant) uniform Push { vec2 shift; int level; } push;

void main() {
    vec2 at = (flip ? 1.0 - uv : uv) + push.shift;
    colour = camera.view * textureLodOffset(maps[layer], at, 0.0, ivec2(1, -1)) * gain;
    colour.rgb += camera.tints[push.level] * texture(sampler2D(plain, filtering), at).rgb * 1e-42;
    imageStore(copy, ivec2(gl_FragCoord.xy), colour * camera.fade);
}
