const gpu = @import("shader");
const parts = @import("parts.zig");

const textures = gpu.textureArray("textures", null, .{ .binding = 0, .separate = true });
const filtering = gpu.sampler("filtering", .{ .binding = 1 });

export fn main() callconv(gpu.fragment) void {
    parts.colour.* = textures.at(gpu.uint(gpu.frag_coord[0])).with(filtering).sample(.{ 0.5, 0.5 });
}
