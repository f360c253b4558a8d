// A comptime-known struct may point into workgroup memory.
// flags: -target spirv64-opencl
var tile: [2]u32 addrspace(.shared) = undefined;
const View = struct { start: *addrspace(.shared) u32, length: u32 };
export fn main(views: *addrspace(.global) [2]View) callconv(.kernel) void {
    views[0] = .{ .start = &tile[1], .length = 3 };
}
