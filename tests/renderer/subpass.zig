const gpu = @import("shader");
const parts = @import("parts.zig");

const albedo = gpu.subpassInput("albedo", .{ .binding = 0, .attachment = 2 });
const mask = gpu.subpassInput("mask", .{ .binding = 1, .attachment = 0, .channel = u32 });

export fn main() callconv(gpu.fragment) void {
    parts.colour.* = gpu.join(gpu.mul(gpu.bgr(albedo.load()), gpu.float(mask.load()[0])), 1);
}
