// A sampled image is passed to a function.
const std = @import("std");
const V4 = @Vector(4, f32);
const src = @extern(*addrspace(.input) const V4, .{ .name = "src", .decoration = .{ .location = 0 } });
const dst = @extern(*addrspace(.output) V4, .{ .name = "dst", .decoration = .{ .location = 0 } });
const Tex = @SpirvType(.{ .sampled_image = @SpirvType(.{ .image = .{ .usage = .{ .sampled = f32 }, .format = .unknown, .dim = .@"2d", .depth = .not_depth, .access = .unknown, .arrayed = false, .multisampled = false } }) });
const tex = @extern(*addrspace(.constant) const Tex, .{ .name = "tex", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
fn look(t: *addrspace(.constant) const Tex, at: V4) V4 {
    return std.spirv.imageSampleImplicitLod(t, .{ at[0], at[1] });
}
export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    dst.* = look(tex, src.*);
}
