#version 460
// Colour fringes, bloom, a filmic curve, a vignette and grain.
layout(binding = 0) uniform sampler2D scene;
layout(push_constant) uniform Settings { float exposure; float bloom; float fringe; float vignette; } settings;
layout(location = 0) out vec4 colour;

const float weights[5] = float[](0.06, 0.24, 0.4, 0.24, 0.06);

float luminance(vec3 light) {
    return dot(light, vec3(0.2126, 0.7152, 0.0722));
}

vec3 filmic(vec3 x) {
    return clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0);
}

void main() {
    vec2 texel = 1.0 / vec2(textureSize(scene, 0));
    vec2 uv = gl_FragCoord.xy * texel;
    vec2 centred = uv - 0.5;
    vec2 shift = centred * settings.fringe;
    vec3 light = vec3(texture(scene, uv + shift).r, texture(scene, uv).g, texture(scene, uv - shift).b);

    for (int y = 0; y < 5; y++) {
        for (int x = 0; x < 5; x++) {
            vec3 tap = texture(scene, uv + (vec2(x, y) - 2.0) * texel).rgb;
            light += tap * (weights[x] * weights[y] * settings.bloom * smoothstep(0.5, 1.0, luminance(tap)));
        }
    }

    light = filmic(light * settings.exposure);
    light = mix(vec3(luminance(light)), light, 1.2);
    float shade = 1.0 - settings.vignette * dot(centred, centred);
    float grain = fract(dot(gl_FragCoord.xy, vec2(0.375, 0.625))) - 0.5;
    colour = vec4(pow(max(light * shade, 0.0), vec3(1.0 / 2.2)) + grain * 0.02, 1.0);
}
