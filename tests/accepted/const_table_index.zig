// A constant table indexed by vertex_index.
const std = @import("std");
const xs = [_]f32{ -1, 3, -1 };
export fn main() callconv(.spirv_vertex) void {
    std.spirv.position_out.* = .{ xs[std.spirv.vertex_index], 0, 0, 1 };
}
