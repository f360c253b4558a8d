//! Samples, measures and writes images of any kind.
const std = @import("std");
const Picture = @SpirvType(.{ .image = .{ .usage = .{ .sampled = f32 }, .format = .unknown, .dim = .@"2d", .depth = .not_depth, .access = .unknown, .arrayed = false, .multisampled = false } });
const Canvas = @SpirvType(.{ .image = .{ .usage = .{ .storage = u32 }, .format = .unknown, .dim = .@"2d", .depth = .not_depth, .access = .unknown, .arrayed = false, .multisampled = false } });
const textures = @extern(*addrspace(.constant) const [2]@SpirvType(.{ .sampled_image = Picture }), .{ .name = "textures", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const canvas = @extern(*addrspace(.constant) const Canvas, .{ .name = "canvas", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });

export fn fragment() callconv(.spirv_fragment) void {
    const texture = &textures[std.spirv.primitive_id];
    _ = std.spirv.imageSampleImplicitLod(texture, undefined);
    _ = std.spirv.imageQuerySize(canvas);
}

export fn compute() callconv(.kernel) void {
    const first = std.spirv.specConst(u32, 1, 3);
    std.spirv.controlBarrier(.workgroup, .device, .{ .acquire_release = true, .image_memory = true });
    std.spirv.memoryBarrier(.workgroup, .{ .release = true, .uniform_memory = true });
    std.spirv.imageWrite(canvas, u32, undefined, @splat(first));
}
