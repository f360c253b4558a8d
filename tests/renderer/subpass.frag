#version 460

layout(binding = 0, input_attachment_index = 2) uniform subpassInput albedo;
layout(binding = 1, input_attachment_index = 0) uniform usubpassInput mask;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(subpassLoad(albedo).bgr * subpassLoad(mask).x, 1);
}
