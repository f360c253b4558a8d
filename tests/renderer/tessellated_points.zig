const gpu = @import("shader");
const parts = @import("parts.zig");

comptime {
    parts.use(&.{.corners});
}

export fn control() callconv(gpu.tessellation.control(1)) void {
    var sum: gpu.Vec4 = @splat(0);
    for (gpu.inputPositions(32)[0..gpu.tessellation.patch_vertices]) |position| sum += position;
    gpu.outputPositions(1)[gpu.invocation_id] = gpu.div(sum, gpu.float(gpu.tessellation.patch_vertices));
    gpu.tessellation.outer.* = @splat(1);
    gpu.tessellation.inner.* = @splat(1);
}

export fn evaluation() callconv(gpu.tessellation.evaluation(.{ .domain = .quads, .point_mode = true })) void {
    const offset = gpu.mul(gpu.sub(gpu.xy(gpu.tessellation.tess_coord), 0.5), .{ 0.75, 1 });
    gpu.position.* = gpu.inputPositions(1)[0] + gpu.join(offset, .{ 0, 0 });
    gpu.point_size.* = 2;
}

export fn fragment() callconv(gpu.fragment) void {
    parts.colour.* = gpu.join(gpu.step(0.5, gpu.point_coord), .{ 1, 1 });
}
