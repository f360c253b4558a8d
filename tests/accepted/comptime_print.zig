// A name built with comptimePrint.
const std = @import("std");
const V4 = @Vector(4, f32);
const dst = @extern(*addrspace(.output) V4, .{ .name = std.fmt.comptimePrint("target{d}", .{0}), .decoration = .{ .location = 0 } });
export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    dst.* = @splat(1);
}
