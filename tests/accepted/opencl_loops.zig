// A kernel with a loop.
// flags: -target spirv64-opencl -mcpu opencl_v2+int64+int8
export fn k(cells: [*]addrspace(.global) i8, n: u32) callconv(.kernel) void {
    for (0..n) |i| {
        var step: u32 = 0;
        while (step < 3) : (step += 1) {
            if (cells[i] == -128) continue;
            cells[i] -= 1;
        }
    }
}
