//! Subgroups, specialization and buffers. The comment after each case is its twin in GLSL.

const gpu = @import("shader");
const subgroup = gpu.subgroup;

const results = gpu.buffer(gpu.Vec4, "results", .{ .binding = 0 });
const Block = extern struct { offset: gpu.Vec4, turn: gpu.Mat3 };
const uniforms = gpu.uniform(Block, "uniforms", .{ .binding = 1 });
const stored = gpu.storage(Block, "stored", .{ .set = 1, .binding = 0, .read_only = true });
const pushed = gpu.pushConstants(Block, "pushed");
const replaced = gpu.specConstant(f32, "replaced", .{ .id = 3, .default = 1 });
const kept = gpu.specConstant(i32, "kept", .{ .id = 4, .default = -7 });
const flag = gpu.specConstant(bool, "flag", .{ .id = 5, .default = true });
var shared: [16]u32 addrspace(.shared) = undefined;

export fn main() callconv(gpu.compute(1, 1, 1)) void {
    const size = gpu.specWorkgroupSize(0, .{ 4, 1, 1 });
    const invocation = gpu.global_invocation_id[0];
    const word = (invocation + 1) *% 0x9e3779b1 >> 3;
    const n = @as(i32, @intCast(word % 17)) - 5;
    const v = gpu.vec2(@floatFromInt(n), 1.5);
    const odd, const odd_lane = .{ word % 2 == 1, subgroup.invocation() % 2 == 1 };
    const bits = subgroup.ballot(invocation % 3 != 0);
    shared[gpu.local_invocation_index] = word;
    subgroup.barrier();
    gpu.memoryBarrier();
    gpu.groupMemoryBarrier();
    gpu.memoryBarrierBuffer();
    gpu.memoryBarrierShared();
    gpu.memoryBarrierImage();
    gpu.barrier();
    gpu.printf("%u: \"%v2f\" is 100%% \\ $x %d\n", .{ invocation, v, 1 });
    @import("record.zig").record(results, invocation, .{
        size, // gl_WorkGroupSize
        gpu.num_workgroups + gpu.workgroup_id + gpu.local_invocation_id, // gl_NumWorkGroups + gl_WorkGroupID + gl_LocalInvocationID
        shared[15 - invocation], // words[15u - invocation]
        replaced.get(), // replaced
        kept.get(), // kept
        flag.get(), // flag
        results.len, // uint(results.length())
        uniforms.turn.mul(.{ 1, 2, 3 }), // uniforms.turn * vec3(1, 2, 3)
        stored.turn.columns[2], // stored.turn[2]
        pushed.offset, // pushed.offset
        subgroup.size(), // gl_SubgroupSize
        subgroup.invocation(), // gl_SubgroupInvocationID
        subgroup.id(), // gl_SubgroupID
        subgroup.count(), // gl_NumSubgroups
        subgroup.elect(), // subgroupElect()
        subgroup.all(n < 9), // subgroupAll(n < 9)
        subgroup.any(n > 9), // subgroupAny(n > 9)
        subgroup.allEqual(invocation / 12), // subgroupAllEqual(invocation / 12u)
        subgroup.ballot(odd)[0], // subgroupBallot(odd).x
        subgroup.inverseBallot(bits), // subgroupInverseBallot(bits)
        subgroup.ballotBitExtract(bits, 2), // subgroupBallotBitExtract(bits, 2u)
        subgroup.ballotBitCount(bits), // subgroupBallotBitCount(bits)
        subgroup.ballotInclusiveBitCount(bits), // subgroupBallotInclusiveBitCount(bits)
        subgroup.ballotExclusiveBitCount(bits), // subgroupBallotExclusiveBitCount(bits)
        subgroup.ballotFindLSB(bits), // subgroupBallotFindLSB(bits)
        subgroup.ballotFindMSB(bits), // subgroupBallotFindMSB(bits)
        subgroup.broadcast(v, 2), // subgroupBroadcast(v, 2u)
        subgroup.broadcastFirst(n), // subgroupBroadcastFirst(n)
        subgroup.shuffle(v, word % 4), // subgroupShuffle(v, word % 4u)
        subgroup.shuffleXor(n, 3), // subgroupShuffleXor(n, 3u)
        subgroup.shuffleUp(n, 1) * @intFromBool(odd_lane), // subgroupShuffleUp(n, 1u) * int(odd_lane)
        subgroup.shuffleDown(n, 1) * @intFromBool(!odd_lane), // subgroupShuffleDown(n, 1u) * int(!odd_lane)
        subgroup.quadBroadcast(v, 3), // subgroupQuadBroadcast(v, 3u)
        subgroup.quadSwap(n, .horizontal), // subgroupQuadSwapHorizontal(n)
        subgroup.quadSwap(n, .vertical), // subgroupQuadSwapVertical(n)
        subgroup.quadSwap(n, .diagonal), // subgroupQuadSwapDiagonal(n)
        subgroup.reduce(.add, word), // subgroupAdd(word)
        subgroup.reduce(.add, v), // subgroupAdd(v)
        subgroup.reduce(.mul, word), // subgroupMul(word)
        subgroup.reduce(.mul, v), // subgroupMul(v)
        subgroup.reduce(.min, word), // subgroupMin(word)
        subgroup.reduce(.min, n), // subgroupMin(n)
        subgroup.reduce(.min, v), // subgroupMin(v)
        subgroup.reduce(.max, word), // subgroupMax(word)
        subgroup.reduce(.max, n), // subgroupMax(n)
        subgroup.reduce(.max, v), // subgroupMax(v)
        subgroup.reduce(.@"and", word), // subgroupAnd(word)
        subgroup.reduce(.@"and", odd), // subgroupAnd(odd)
        subgroup.reduce(.@"or", word), // subgroupOr(word)
        subgroup.reduce(.@"or", odd), // subgroupOr(odd)
        subgroup.reduce(.xor, word), // subgroupXor(word)
        subgroup.reduce(.xor, odd), // subgroupXor(odd)
        subgroup.inclusiveScan(.add, n), // subgroupInclusiveAdd(n)
        subgroup.exclusiveScan(.add, v), // subgroupExclusiveAdd(v)
        subgroup.clustered(.add, n, 2), // subgroupClusteredAdd(n, 2u)
    });
}
