// The texel if it is resident, and beside that a red that is gathered at an offset from the host.
#version 460
#extension GL_ARB_sparse_texture2 : require

layout(binding = 0) uniform sampler2D texels;
layout(push_constant) uniform Pushed { ivec2 offset; } pushed;
layout(location = 0) out vec4 colour;

void main() {
    vec4 texel;
    bool is_resident = sparseTexelsResidentARB(sparseTextureARB(texels, vec2(1.0 / 6, 0.5), texel));
    float red = textureGatherOffset(texels, vec2(0.25, 0.5), pushed.offset).z;
    colour = gl_FragCoord.x < 1 ? vec4(texel.rgb * float(is_resident), 1) : vec4(red, 0, 0, 1);
}
