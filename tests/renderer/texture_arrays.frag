// Each column takes a texture of its own.
#version 460
#extension GL_EXT_nonuniform_qualifier : require

layout(binding = 0) uniform texture2D textures[];
layout(binding = 1) uniform sampler filtering;
layout(location = 0) out vec4 colour;

void main() {
    colour = texture(nonuniformEXT(sampler2D(textures[int(gl_FragCoord.x)], filtering)), vec2(0.5));
}
