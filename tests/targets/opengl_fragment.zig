// flags: -target spirv32-opengl
// has: OriginLowerLeft
// has: PixelCenterInteger
// lacks: DepthReplacing
const std = @import("std");
const V4 = @Vector(4, f32);
const colour = @extern(*addrspace(.output) V4, .{ .name = "colour", .decoration = .{ .location = 0 } });

export fn main() callconv(.{ .spirv_fragment = .{ .pixel_centered_integer = true } }) void {
    colour.* = std.spirv.frag_coord;
}
