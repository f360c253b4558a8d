const gpu = @import("shader");
const parts = @import("parts.zig");

export fn main() callconv(gpu.fragment) void {
    const is_coarse = gpu.shading_rate.log2_width != 0 or gpu.shading_rate.log2_height != 0;
    parts.colour.* = if (is_coarse) .{ 1, 0, 0, 1 } else .{ 0, 1, 0, 1 };
}
