// flags: --profile webgpu
const gpu = @import("shader");

const albedo = gpu.texture("albedo", .{ .binding = 2 });
const results = gpu.buffer(gpu.Vec4, "results", .{ .binding = 502 });

export fn fragment() callconv(gpu.fragment) void {
    results[0] = albedo.sample(.{ 0, 0 });
}
