const gpu = @import("shader");
const parts = @import("parts.zig");

const texels = gpu.texture("texels", .{ .binding = 0 });
const pushed = gpu.pushConstants(extern struct { offset: gpu.IVec2 }, "pushed");

export fn main() callconv(gpu.fragment) void {
    const texel = texels.sampleSparse(.{ 1.0 / 6.0, 0.5 }, .{}) orelse gpu.vec4(0, 0, 0, 0);
    const red = texels.gather(.{ 0.25, 0.5 }, .{ .offset = pushed.offset })[2];
    parts.colour.* = if (gpu.frag_coord[0] < 1) gpu.join(gpu.rgb(texel), 1) else .{ red, 0, 0, 1 };
}
