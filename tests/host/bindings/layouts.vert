#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require

struct Light { vec3 direction; float power; vec2 spread; };
struct Tight { double weight; float tag; };
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; uint value; };

layout(set = 1, binding = 2, std140) uniform Scene {
    mat3 turn;
    layout(row_major) mat2x4 rows;
    float taps[2];
    Light lights[2];
    bool is_lit;
};
layout(binding = 0, scalar) readonly buffer Packed { Tight first; float after; vec3 points[]; } packed_points;
layout(binding = 1) uniform sampler2D heights[3];
layout(push_constant) uniform Push { layout(offset = 16) Node head; } push;

layout(constant_id = 4) const float gain = 1e30;
layout(constant_id = 5) const bool is_on = true;
layout(constant_id = 6) const int shift = -3;

layout(location = 0) in vec3 corner;
layout(location = 1) in mat2 twist;
layout(location = 3) in dvec4 wide[2];
layout(location = 7) in ivec2 cell;

void main() {
    float sum = turn[0][0] + packed_points.points[cell.x + shift].x + float(push.head.next.value) + twist[1][1];
    sum += textureLod(heights[2], corner.xy, 0).x + float(wide[1].w);
    gl_Position = vec4(is_on ? sum * gain : 0);
}
