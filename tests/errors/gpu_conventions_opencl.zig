// flags: -target spirv64-opencl
export fn private(_: *u32) callconv(.kernel) void {}
export fn fault1() void {
    _ = fn () callconv(.spirv_vertex) void;
}
export fn fault2() void {
    _ = fn () callconv(.{ .spirv_fragment = .{} }) void;
}
export fn fault3() void {
    _ = fn () callconv(.{ .spirv_task = .{ .x = 1, .y = 1, .z = 1 } }) void;
}
export fn fault4() void {
    _ = fn () callconv(.{ .spirv_mesh = .{} }) void;
}
export fn fault5() void {
    _ = *addrspace(.output) u32;
}
