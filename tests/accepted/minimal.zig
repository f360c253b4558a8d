// The smallest kind of shader.
const std = @import("std");
export fn main() callconv(.spirv_vertex) void {
    std.spirv.position_out.* = .{ 0, 0, 0, 1 };
}
