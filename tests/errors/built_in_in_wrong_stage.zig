const std = @import("std");

fn depth() f32 {
    return std.spirv.frag_coord[2];
}

export fn main() callconv(.spirv_vertex) void {
    std.spirv.position_out.* = @splat(depth());
}
