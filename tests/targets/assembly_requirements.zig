// flags:
// flags: -O debug -mcpu generic+v1_3
// has: OpCapability DotProductInput4x8BitPacked
// has: OpCapability DotProductInputAll
// has: OpCapability AtomicFloat32AddEXT
// has: OpCapability Int64Atomics
// has: OpCapability StoragePushConstant16
// has: SPV_KHR_subgroup_uniform_control_flow
// lacks: AtomicFloat16
const gpu = @import("shader");
const Data = extern struct { big: u64, pair: @Vector(2, u32), word: u32, total: f32 };
const data = gpu.storage(Data, "data", .{ .binding = 0 });

export fn main() callconv(.kernel) void {
    asm volatile (
        \\OpExecutionMode %main SubgroupUniformControlFlowKHR
        \\%packed = OpUDot %u32 %word %word PackedVectorFormat4x8Bit
        \\%whole = OpUDot %u32 %pair %pair
        \\%sum = OpAtomicFAddEXT %f32 %total %device %relaxed %half
        \\%old = OpAtomicIIncrement %u64 %big %device %relaxed
        \\%short = OpTypeInt 16 0
        \\%Block = OpTypeStruct %short
        \\%Pointer = OpTypePointer PushConstant %Block
        \\%pushed = OpVariable %Pointer PushConstant
        \\%block = OpLoad %Block %pushed
        :
        : [main] "" (main),
          [u32] "t" (u32),
          [u64] "t" (u64),
          [f32] "t" (f32),
          [word] "" (data.word),
          [pair] "" (data.pair),
          [total] "" (&data.total),
          [big] "" (&data.big),
          [device] "i" (1),
          [relaxed] "i" (0),
          [half] "i" (@as(f32, 0.5)),
    );
}
