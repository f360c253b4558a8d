#version 460
// Warped noise as marble, under a ring and a grid of dots.
layout(push_constant) uniform Frame { vec2 size; float time; } frame;
layout(location = 0) out vec4 colour;

float hash(vec2 cell) {
    vec3 bits = fract(cell.xyx * 0.1031);
    bits += dot(bits, bits.yzx + 3.33);
    return fract((bits.x + bits.y) * bits.z);
}

float noise(vec2 point) {
    vec2 cell = floor(point);
    vec2 blend = smoothstep(0.0, 1.0, fract(point));
    float top = mix(hash(cell), hash(cell + vec2(1, 0)), blend.x);
    float bottom = mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), blend.x);
    return mix(top, bottom, blend.y);
}

float layers(vec2 point) {
    const mat2 turn = mat2(vec2(1.6, 1.2), vec2(-1.2, 1.6));
    float sum = 0.0;
    float weight = 0.5;
    for (int octave = 0; octave < 4; octave++) {
        sum += weight * noise(point);
        point = turn * point;
        weight *= 0.5;
    }
    return sum;
}

vec3 palette(float along) {
    return 0.5 + 0.5 * cos(6.283 * (along + vec3(0.0, 0.1, 0.25)));
}

void main() {
    vec2 point = (2.0 * gl_FragCoord.xy - frame.size) / frame.size.y;
    vec2 warp = vec2(layers(point + frame.time), layers(point.yx - frame.time));
    float marble = layers(point * 2.0 + warp * 3.0);
    vec3 light = palette(marble) * (0.4 + marble);

    float ring = abs(length(point) - 0.6) - 0.03;
    light = mix(vec3(1.0, 0.9, 0.6), light, smoothstep(0.0, 0.05, ring));
    float dots = length(fract(point * 4.0) - 0.5);
    light.rg *= smoothstep(0.05, 0.15, dots);
    colour = vec4(sqrt(clamp(light, 0.0, 1.0)), 1.0);
}
