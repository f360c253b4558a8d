// std.math on floats.
const std = @import("std");
const V4 = @Vector(4, f32);
const src = @extern(*addrspace(.input) const V4, .{ .name = "src", .decoration = .{ .location = 0 } });
const dst = @extern(*addrspace(.output) V4, .{ .name = "dst", .decoration = .{ .location = 0 } });
export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    const v = src.*;
    dst.* = .{ std.math.pow(f32, v[0], v[1]), std.math.atan2(v[0], v[1]), std.math.acos(v[2]), std.math.cbrt(v[3]) };
}
