// flags:
// has: OpCapability Int16
// has: OpCapability StorageBuffer8BitAccess
const Body = extern struct { position: @Vector(4, i16), mass: u8 };

export fn main() callconv(.kernel) void {
    asm volatile (
        \\%word    = OpTypeInt 32 0
        \\%zero    = OpConstant %word 0
        \\%block   = OpTypeStruct %Body
        \\%whole   = OpTypePointer StorageBuffer %block
        \\%item    = OpTypePointer StorageBuffer %Body
        \\%buffer  = OpVariable %whole StorageBuffer
        \\           OpDecorate %buffer DescriptorSet 0
        \\           OpDecorate %buffer Binding 0
        \\%pointer = OpAccessChain %item %buffer %zero
        \\           OpStore %pointer %body
        :
        : [Body] "t" (Body),
          [body] "" (Body{ .position = @splat(-1), .mass = 2 }),
    );
}
