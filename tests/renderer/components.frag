// Counts the fragments that run, which those that are hidden do not.
#version 460

layout(early_fragment_tests) in;
layout(location = 0, component = 0) in vec2 red_green;
layout(location = 0, component = 2) in float blue;
layout(location = 0) out vec4 colour;
layout(binding = 0) buffer Shaded { uint count; } shaded;

void main() {
    atomicAdd(shaded.count, 1);
    colour = vec4(red_green, blue, 1);
}
