// flags:
// flags: -mcpu generic
// flags: -O debug
// has: OpEntryPoint Vertex
// has: OpEntryPoint Fragment
// has: OriginUpperLeft
// has: DepthReplacing
// has: DepthGreater
// has: OpDecorate %index_in Flat
// lacks: OpDecorate %attribute Flat
const std = @import("std");
const V4 = @Vector(4, f32);
const attribute = @extern(*addrspace(.input) const u32, .{ .name = "attribute", .decoration = .{ .location = 0 } });
const index_out = @extern(*addrspace(.output) u16, .{ .name = "index_out", .decoration = .{ .location = 0 } });
const index_in = @extern(*addrspace(.input) const u16, .{ .name = "index_in", .decoration = .{ .location = 0 } });
const colour = @extern(*addrspace(.output) V4, .{ .name = "colour", .decoration = .{ .location = 0 } });

export fn vertex() callconv(.spirv_vertex) void {
    index_out.* = @truncate(attribute.* + std.spirv.vertex_index);
    std.spirv.position_out.* = @splat(1);
}

export fn fragment() callconv(.{ .spirv_fragment = .{ .depth_assumption = .greater } }) void {
    if (index_in.* == 0) asm volatile ("OpKill");
    colour.* = @splat(index_in.*);
    std.spirv.frag_depth = 0.5;
}
