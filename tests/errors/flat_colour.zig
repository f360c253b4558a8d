const id = @extern(*addrspace(.output) u32, .{ .name = "id", .decoration = .{ .flat = 0 } });

export fn vertex() callconv(.spirv_vertex) void {
    id.* = 1;
}

export fn fragment() callconv(.spirv_fragment) void {
    id.* = 2;
}
