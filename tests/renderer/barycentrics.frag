#version 460
#extension GL_EXT_fragment_shader_barycentric : require

layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(step(0.5, gl_BaryCoordEXT), 1);
}
