// Assembly imports OpenCL.std by its own name.
// flags: -target spirv64-opencl -mcpu opencl_v2+int64
export fn k(p: *addrspace(.global) f32) callconv(.kernel) void {
    p.* = asm ("%lib = OpExtInstImport \"OpenCL.std\"\n%r = OpExtInst %F %lib 23 %x"
        : [r] "" (-> f32),
        : [F] "t" (f32),
          [x] "" (p.*),
    );
}
