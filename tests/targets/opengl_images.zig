// flags: -target spirv32-opengl
// has: OpTypeImage %f64 2D 0 0 0 0 R32ui
const Image = @SpirvType(.{ .image = .{ .usage = .{ .unknown = f64 }, .format = .r32u, .dim = .@"2d", .depth = .not_depth, .access = .unknown, .arrayed = false, .multisampled = false } });
const image = @extern(*addrspace(.constant) const Image, .{ .name = "image", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

export fn main() callconv(.kernel) void {
    @import("std").spirv.imageWrite(image, i32, @splat(0), @splat(1));
}
