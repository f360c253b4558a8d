// flags:
// has: OpExecutionMode %points OutputPoints
// has: OpExecutionMode %points LocalSize 1 1 1
// has: OpExecutionMode %lines OutputLinesEXT
// has: OpExecutionMode %lines LocalSize 2 1 1
const spirv = @import("std").spirv;

export fn points() callconv(.{ .spirv_mesh = .{ .stage_output = .output_points } }) void {
    spirv.meshPointIndices(1)[0] = 0;
}

export fn lines() callconv(.{ .spirv_mesh = .{ .stage_output = .output_lines, .x = 2 } }) void {
    spirv.meshLineIndices(1)[0] = .{ 0, 1 };
}
