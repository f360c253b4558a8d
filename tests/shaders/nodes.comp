#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 2) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; uint64_t value; };
layout(push_constant) uniform List { Node head; } list;
layout(binding = 0) buffer Result { uint64_t total; float16_t part; } result;

void main() {
    result.total = list.head.next.value + 0x123456789ul;
    result.part = 0.1hf;
}
