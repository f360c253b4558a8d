//! Passes values of any type between stages.
const std = @import("std");
const First = f32;
const Second = @Vector(2, u32);
const first_in = @extern(*addrspace(.input) const First, .{ .name = "first_in", .decoration = .{ .location = 0 } });
const second_in = @extern(*addrspace(.input) const Second, .{ .name = "second_in", .decoration = .{ .location = 8 } });
const first_out = @extern(*addrspace(.output) First, .{ .name = "first_out", .decoration = .{ .location = 1 } });
const second_out = @extern(*addrspace(.output) Second, .{ .name = "second_out", .decoration = .{ .location = 4 } });
const pushed = @extern(*addrspace(.push_constant) const extern struct { value: First }, .{ .name = "pushed" });
extern const view_index: u32 addrspace(.input);
extern var point_size: f32 addrspace(.output);

fn forward() void {
    first_out.* = if (view_index == 0) first_in.* else pushed.value;
    second_out.* = second_in.*;
}

export fn vertex() callconv(.spirv_vertex) void {
    forward();
    point_size = std.mem.zeroes(@TypeOf(point_size));
}

export fn fragment() callconv(.spirv_fragment) void {
    forward();
}
