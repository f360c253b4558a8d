// Green if each fragment is one pixel.
#version 460
#extension GL_EXT_fragment_shading_rate : require

layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(gl_ShadingRateEXT != 0, gl_ShadingRateEXT == 0, 0, 1);
}
