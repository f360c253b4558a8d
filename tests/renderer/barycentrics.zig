const gpu = @import("shader");
const parts = @import("parts.zig");

comptime {
    parts.use(&.{.corners});
}

export fn fragment() callconv(gpu.fragment) void {
    parts.colour.* = gpu.join(gpu.step(0.5, gpu.bary_coord), 1);
}
