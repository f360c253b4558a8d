// flags:
// flags: -O debug
// has: SpecId 3
// has: ArrayStride 32
// has: Block
// has: LocalSize 4 2 1
// has: GroupNonUniformArithmetic
// lacks: LocalSize 1 1 1
const Body = extern struct { position: @Vector(4, f32), mass: u32 };

fn limit() u32 {
    return asm (
        \\%ret = OpSpecConstant %word 10
        \\       OpDecorate %ret SpecId 3
        : [ret] "" (-> u32),
        : [word] "t" (u32),
    );
}

fn write(index: u32, body: Body) void {
    asm volatile (
        \\%word    = OpTypeInt 32 0
        \\%zero    = OpConstant %word 0
        \\%bodies  = OpTypeRuntimeArray %Body
        \\%block   = OpTypeStruct %bodies
        \\%whole   = OpTypePointer StorageBuffer %block
        \\%item    = OpTypePointer StorageBuffer %Body
        \\%buffer  = OpVariable %whole StorageBuffer
        \\           OpDecorate %buffer DescriptorSet 0
        \\           OpDecorate %buffer Binding 0
        \\%pointer = OpAccessChain %item %buffer %zero %index
        \\           OpStore %pointer %body
        :
        : [Body] "t" (Body),
          [index] "" (index),
          [body] "" (body),
    );
}

fn sumIfSmall(x: u32) u32 {
    return asm volatile (
        \\%scope = OpConstant %word 3
        \\%first = OpLabel
        \\         OpSelectionMerge %merge None
        \\         OpBranchConditional %small %then %merge
        \\%then  = OpLabel
        \\%sum   = OpGroupNonUniformIAdd %word %scope Reduce %x
        \\         OpBranch %merge
        \\%merge = OpLabel
        \\%ret   = OpPhi %word %x %first %sum %then
        : [ret] "" (-> u32),
        : [word] "t" (u32),
          [small] "" (x < limit()),
          [x] "" (x),
    );
}

comptime {
    asm ("OpCapability ImageQuery");
}

export fn main() callconv(.kernel) void {
    asm volatile ("OpExecutionMode %entry LocalSize 4 2 1"
        :
        : [entry] "" (main),
    );
    for (0..limit()) |i| write(i, .{ .position = @splat(1), .mass = sumIfSmall(i) });
    write(0, .{ .position = @splat(0), .mass = 0 });
}
