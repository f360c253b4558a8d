// flags: --profile webgpu
const gpu = @import("shader");

const layers = gpu.textureArray("layers", 4, .{ .binding = 0 });
const floats = gpu.buffer(f32, "floats", .{ .binding = 1 });
const words = gpu.buffer(u32, "words", .{ .binding = 1 });
const key = gpu.input(u64, "key", .{ .location = 0 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

export fn fragment() callconv(gpu.fragment) void {
    colour.* = layers.at(words[0]).sample(.{ floats[1], gpu.float(key.*) });
}

export fn vertex() callconv(gpu.vertex) void {}

export fn rays() callconv(gpu.ray.generation) void {}
