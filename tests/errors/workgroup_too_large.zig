export fn main() callconv(.{ .spirv_kernel = .{ .x = 1, .y = 65536, .z = 65536 } }) void {}
