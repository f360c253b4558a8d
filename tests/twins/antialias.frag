#version 460
// Smooths edges along their direction, sharpens what is flat, and grades the result.
layout(binding = 0) uniform sampler2D scene;
layout(push_constant) uniform Settings { float threshold; float span; float sharpness; float white; } settings;
layout(location = 0) out vec4 colour;

float luminance(vec3 light) {
    return dot(light, vec3(0.2126, 0.7152, 0.0722));
}

vec3 tap(vec2 offset) {
    return textureLod(scene, (gl_FragCoord.xy + offset) / vec2(textureSize(scene, 0)), 0.0).rgb;
}

vec3 pair(vec2 offset) {
    return mix(tap(offset), tap(-offset), 0.5);
}

vec3 filtered() {
    vec3 centre = tap(vec2(0.0, 0.0));
    float middle = luminance(centre);
    float north_west = luminance(tap(vec2(-1.0, -1.0)));
    float north_east = luminance(tap(vec2(1.0, -1.0)));
    float south_west = luminance(tap(vec2(-1.0, 1.0)));
    float south_east = luminance(tap(vec2(1.0, 1.0)));
    float darkest = min(middle, min(min(north_west, north_east), min(south_west, south_east)));
    float lightest = max(middle, max(max(north_west, north_east), max(south_west, south_east)));
    if (lightest - darkest < settings.threshold * max(lightest, 0.25)) {
        vec3 around = mix(pair(vec2(1.0, 0.0)), pair(vec2(0.0, 1.0)), 0.5);
        return mix(around, centre, 1.0 + settings.sharpness);
    }

    float across = south_west + south_east - north_west - north_east;
    float down = north_west + south_west - north_east - south_east;
    float damping = max((north_west + north_east + south_west + south_east) / 32.0, 1.0 / 128.0);
    vec2 along = clamp(vec2(across, down) / (min(abs(across), abs(down)) + damping), -settings.span, settings.span);
    vec3 narrow = pair(along / 6.0);
    vec3 wide = mix(narrow, pair(along / 2.0), 0.5);
    float level = luminance(wide);
    return level < darkest || level > lightest ? narrow : wide;
}

vec3 graded(vec3 light) {
    float before = max(luminance(light), 0.001);
    float after = before * (1.0 + before / (settings.white * settings.white)) / (1.0 + before);
    vec3 tint = mix(vec3(0.9, 1.0, 1.1), vec3(1.1, 1.0, 0.9), smoothstep(0.2, 0.8, after));
    return clamp(light * tint * (after / before), 0.0, 1.0);
}

void main() {
    colour = vec4(pow(graded(filtered()), vec3(1.0 / 2.2)), 1.0);
}
