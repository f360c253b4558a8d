// flags:
// flags: -O debug
// has: Flat
// has: BuiltIn ViewIndex
const spirv = @import("std").spirv;
const index = @extern(*addrspace(.input) const u32, .{ .name = "index", .decoration = .{ .location = 0 } });
const colour = @extern(*addrspace(.output) u32, .{ .name = "colour", .decoration = .{ .location = 0 } });

noinline fn sum() u32 {
    return spirv.view_index + index.*;
}

export fn vertex() callconv(.spirv_vertex) void {
    spirv.position_out.* = @splat(@floatFromInt(sum()));
}

export fn fragment() callconv(.spirv_fragment) void {
    colour.* = sum();
}
