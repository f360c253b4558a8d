export fn takes(_: u32) callconv(.spirv_vertex) void {}
export fn gives() callconv(.kernel) u32 {
    return 1;
}
export fn fault1() void {
    _ = fn () callconv(.{ .spirv_kernel = .{ .x = 0, .y = 1, .z = 1 } }) void;
}
export fn fault2() void {
    _ = fn () callconv(.{ .spirv_mesh = .{ .max_vertices = 0 } }) void;
}
export fn fault3() void {
    _ = fn () callconv(.{ .spirv_fragment = .{ .pixel_centered_integer = true } }) void;
}
export fn fault4() void {
    _ = gives();
}
