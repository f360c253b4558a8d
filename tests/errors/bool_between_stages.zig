const visible = @extern(*addrspace(.output) bool, .{ .name = "visible", .decoration = .{ .location = 0 } });

export fn main() callconv(.spirv_vertex) void {
    visible.* = true;
}
