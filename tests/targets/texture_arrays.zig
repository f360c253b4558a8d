// flags:
// flags: -mcpu generic
// has: RuntimeDescriptorArray
// has: SampledImageArrayDynamicIndexing
// has: SampledCubeArray
const std = @import("std");
const V4 = @Vector(4, f32);
const Image = @SpirvType(.{ .image = .{
    .usage = .{ .sampled = f32 },
    .format = .unknown,
    .dim = .@"2d",
    .depth = .not_depth,
    .access = .unknown,
    .arrayed = false,
    .multisampled = false,
} });
const Texture = @SpirvType(.{ .sampled_image = Image });
const Cubes = @SpirvType(.{ .image = .{
    .usage = .{ .sampled = f32 },
    .format = .unknown,
    .dim = .cube,
    .depth = .not_depth,
    .access = .unknown,
    .arrayed = true,
    .multisampled = false,
} });
const few = @extern(*addrspace(.constant) const [4]Texture, .{ .name = "few", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const many = @extern(*addrspace(.constant) const @SpirvType(.{ .runtime_array = Texture }), .{ .name = "many", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });
const cubes = @extern(*addrspace(.constant) const @SpirvType(.{ .sampled_image = Cubes }), .{ .name = "cubes", .decoration = .{ .descriptor = .{ .set = 0, .binding = 2 } } });
const index = @extern(*addrspace(.input) const u32, .{ .name = "index", .decoration = .{ .location = 0 } });
const colour = @extern(*addrspace(.output) V4, .{ .name = "colour", .decoration = .{ .location = 0 } });

export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    const sample = std.spirv.imageSampleImplicitLod;
    colour.* = sample(&few[index.*], .{ 0, 0 }) + sample(&many[index.*], .{ 0, 0 }) + sample(cubes, .{ 0, 0, 1, 0 });
}
