const std = @import("std");

export fn main() callconv(.spirv_vertex) void {
    std.spirv.workgroupBarrier();
}
