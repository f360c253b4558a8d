export fn main() callconv(.kernel) void {
    asm volatile (
        \\%one = OpConstant %uint 1
        \\%sum = OpIAdd %uint %one
        :
        : [uint] "t" (u32),
    );
    asm volatile (
        \\%glsl = OpExtInstImport "GLSL.std.450"
        \\%one = OpConstant %float 1
        \\%root = OpExtInst %float %glsl Sqrt %one %one
        :
        : [float] "t" (f32),
    );
}
