// Each invocation has a list of its own, of which it scales one item and adds that to a total.
#version 460
#extension GL_EXT_nonuniform_qualifier : require

layout(local_size_x = 3) in;
layout(binding = 0) uniform Scale { uint factor; } scales[2];
layout(binding = 1) buffer Total { uint sum; uint count; } totals[2];
layout(binding = 2) buffer List { uint items[]; } lists[];

void main() {
    uint own = gl_LocalInvocationIndex;
    uint scaled = lists[nonuniformEXT(own)].items[own] * scales[nonuniformEXT(own % 2)].factor;
    lists[nonuniformEXT(own)].items[own] = scaled;
    atomicAdd(totals[gl_NumWorkGroups.x].sum, scaled);
    atomicAdd(totals[0].count, lists[gl_NumWorkGroups.x].items.length());
}
