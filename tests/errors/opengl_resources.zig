// flags: -target spirv32-opengl
const gpu = @import("shader");
const plain = gpu.texture("plain", .{ .binding = 0, .separate = true });
const filter = gpu.sampler("filter", .{ .binding = 1 });
const tint = gpu.uniform(extern struct { colour: gpu.Vec4 }, "tint", .{ .set = 2, .binding = 0 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

export fn main() callconv(gpu.fragment) void {
    colour.* = plain.with(filter).sample(.{ 0, 1 }) * tint.colour;
}
