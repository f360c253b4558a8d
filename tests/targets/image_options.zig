// flags:
// flags: -target spirv32-opengl
// has: OpTypeImage %f32 2D 1 0 0 1 Unknown
// has: OpTypeImage %u32 2D 0 0 1 1 Unknown
// has: OpTypeImage %i32 3D 2 0 0 2 Rgba8i
// has: OpTypeImage %u32 2D 0 1 0 2 Unknown
// has: NonWritable
const Image = @import("std").lang.Type.Spirv.Image;

const depth: Image = .{ .usage = .{ .sampled = f32 }, .format = .unknown, .dim = .@"2d", .depth = .depth, .access = .unknown, .arrayed = false, .multisampled = false };
const samples: Image = .{ .usage = .{ .sampled = u32 }, .format = .unknown, .dim = .@"2d", .depth = .not_depth, .access = .unknown, .arrayed = false, .multisampled = true };
const bare: Image = .{ .usage = .storage, .format = .rgba8i, .dim = .@"3d", .depth = .unknown, .access = .unknown, .arrayed = false, .multisampled = false };
const layers: Image = .{ .usage = .{ .storage = u32 }, .format = .unknown, .dim = .@"2d", .depth = .not_depth, .access = .read_only, .arrayed = true, .multisampled = false };

comptime {
    const Depth = @SpirvType(.{ .image = depth });
    if (Depth != @SpirvType(.{ .image = @typeInfo(Depth).spirv.image })) unreachable;
    if (Depth == @SpirvType(.{ .image = samples })) unreachable;
    if (@typeInfo(@SpirvType(.{ .sampled_image = Depth })).spirv.sampled_image != Depth) unreachable;
    if (@typeInfo(@SpirvType(.{ .runtime_array = u32 })).spirv.runtime_array != u32) unreachable;
}

fn use(comptime Handle: type, comptime binding: u32) void {
    const handle = @extern(*addrspace(.constant) const Handle, .{ .name = "handle", .decoration = .{ .descriptor = .{ .set = 0, .binding = binding } } });
    asm volatile ("%loaded = OpLoad %Handle %handle"
        :
        : [Handle] "t" (Handle),
          [handle] "" (handle),
    );
}

export fn main() callconv(.kernel) void {
    inline for (.{ depth, samples, bare, layers }, 0..) |options, binding| use(@SpirvType(.{ .image = options }), binding);
    if (@import("builtin").os.tag != .opengl) use(@SpirvType(.sampler), 4);
}
