// flags: -target spirv64-opencl
// flags: -target spirv32-opencl -O debug
// has: OpEntryPoint Kernel
export fn main(out: *addrspace(.global) u32) callconv(.kernel) void {
    var items = [_]u32{ 1, 2, 3 };
    const moved = @as([*]u32, &items) + out.*;
    out.* = @as(*u32, @ptrFromInt(@intFromPtr(moved) + 4)).*;
}
