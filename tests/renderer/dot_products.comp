#version 460
#extension GL_EXT_integer_dot_product : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(binding = 0) readonly buffer Words { uint words[2]; };
layout(binding = 1) buffer Sums { int sums[]; };

void main() {
    uint left = words[0], right = words[1];
    sums[0] = int(dotPacked4x8EXT(left, right));
    sums[1] = dotPacked4x8EXT(int(left), int(right));
    sums[2] = dotPacked4x8EXT(int(left), right);
    sums[3] = int(dotEXT(unpack8(left), unpack8(right)));
    sums[4] = dotEXT(unpack8(int(left)), unpack8(int(right)));
    sums[5] = dotEXT(unpack8(int(left)), unpack8(right));
    sums[6] = dotPacked4x8AccSatEXT(int(left), right, -2147483647);
    sums[7] = int(dotPacked4x8AccSatEXT(left, right, 0xfffffff0u));
}
