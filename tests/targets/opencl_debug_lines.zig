// flags: -target spirv64-opencl -O debug
// has: OpLine
// lacks: OpSource Zig 0 %

export fn main(out: *addrspace(.global) u32) callconv(.kernel) void {
    out.* = 1;
}
