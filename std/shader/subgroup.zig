//! Operations among the active invocations of a subgroup. They need SPIR-V 1.3.

const emit = @import("../intrinsic.zig").emit;
const Lane = @import("operation.zig").Lane;

/// One bit for each invocation. GLSL: `uvec4`.
pub const Ballot = @Vector(4, u32);
/// How `reduce` and the scans combine values. GLSL: the end of a name such as `subgroupAdd`.
pub const Operation = enum { add, mul, min, max, @"and", @"or", xor };

// Which invocations contribute to a result, as SPIR-V numbers the choices.
const whole = 0;
const inclusive = 1;
const exclusive = 2;
const clusters = 3;

/// How many invocations a subgroup has. GLSL: `gl_SubgroupSize`.
pub inline fn size() u32 {
    return builtIn("subgroup_size");
}

/// This invocation's place in its subgroup. GLSL: `gl_SubgroupInvocationID`.
pub inline fn invocation() u32 {
    return builtIn("subgroup_local_invocation_id");
}

/// This subgroup's place in its workgroup. GLSL: `gl_SubgroupID`.
pub inline fn id() u32 {
    return builtIn("subgroup_id");
}

/// How many subgroups the workgroup has. GLSL: `gl_NumSubgroups`.
pub inline fn count() u32 {
    return builtIn("num_subgroups");
}

/// Waits for the subgroup, and orders its accesses to memory. GLSL: `subgroupBarrier`.
pub inline fn barrier() void {
    @import("std").spirv.controlBarrier(.subgroup, .subgroup, .{
        .acquire_release = true,
        .uniform_memory = true,
        .workgroup_memory = true,
        .image_memory = true,
    });
}

/// True in the first active invocation only. GLSL: `subgroupElect`.
pub inline fn elect() bool {
    return emit(.elect, bool, .{});
}

/// Whether the condition holds in every active invocation. GLSL: `subgroupAll`.
pub inline fn all(condition: bool) bool {
    return emit(.all, bool, .{condition});
}

/// Whether the condition holds in some active invocation. GLSL: `subgroupAny`.
pub inline fn any(condition: bool) bool {
    return emit(.any, bool, .{condition});
}

/// Whether every active invocation has the same value. GLSL: `subgroupAllEqual`.
pub inline fn allEqual(value: anytype) bool {
    return emit(.all_equal, bool, .{shared(value)});
}

/// The bits of the active invocations in which the condition holds. GLSL: `subgroupBallot`.
pub inline fn ballot(condition: bool) Ballot {
    return emit(.ballot, Ballot, .{condition});
}

/// This invocation's bit of a ballot that all of them pass. GLSL: `subgroupInverseBallot`.
pub inline fn inverseBallot(bits: Ballot) bool {
    return emit(.inverse_ballot, bool, .{bits});
}

/// The bit of the invocation at `index`. GLSL: `subgroupBallotBitExtract`.
pub inline fn ballotBitExtract(bits: Ballot, index: u32) bool {
    return emit(.ballot_bit, bool, .{ bits, index });
}

/// How many of the subgroup's bits are set. GLSL: `subgroupBallotBitCount`.
pub inline fn ballotBitCount(bits: Ballot) u32 {
    return emit(.ballot_count, u32, .{ whole, bits });
}

/// How many bits are set, up to this invocation's. GLSL: `subgroupBallotInclusiveBitCount`.
pub inline fn ballotInclusiveBitCount(bits: Ballot) u32 {
    return emit(.ballot_count, u32, .{ inclusive, bits });
}

/// How many bits are set before this invocation's. GLSL: `subgroupBallotExclusiveBitCount`.
pub inline fn ballotExclusiveBitCount(bits: Ballot) u32 {
    return emit(.ballot_count, u32, .{ exclusive, bits });
}

/// The place of the lowest bit that is set. There must be one. GLSL: `subgroupBallotFindLSB`.
pub inline fn ballotFindLSB(bits: Ballot) u32 {
    return emit(.ballot_lowest, u32, .{bits});
}

/// The place of the highest bit that is set. There must be one. GLSL: `subgroupBallotFindMSB`.
pub inline fn ballotFindMSB(bits: Ballot) u32 {
    return emit(.ballot_highest, u32, .{bits});
}

/// The value of the invocation at `from`, which must be active. GLSL: `subgroupBroadcast`.
pub inline fn broadcast(value: anytype, comptime from: u32) @TypeOf(value) {
    return emit(.broadcast, @TypeOf(value), .{ shared(value), from });
}

/// The value of the first active invocation. GLSL: `subgroupBroadcastFirst`.
pub inline fn broadcastFirst(value: anytype) @TypeOf(value) {
    return emit(.broadcast_first, @TypeOf(value), .{shared(value)});
}

/// The value of the invocation at `from`, which each may choose for itself. GLSL: `subgroupShuffle`.
pub inline fn shuffle(value: anytype, from: u32) @TypeOf(value) {
    return emit(.shuffle, @TypeOf(value), .{ shared(value), from });
}

/// The value of the invocation whose place differs from this one's in the bits of `mask`. GLSL: `subgroupShuffleXor`.
pub inline fn shuffleXor(value: anytype, mask: u32) @TypeOf(value) {
    return emit(.shuffle_xor, @TypeOf(value), .{ shared(value), mask });
}

/// The value of the invocation `delta` places before this one. GLSL: `subgroupShuffleUp`.
pub inline fn shuffleUp(value: anytype, delta: u32) @TypeOf(value) {
    return emit(.shuffle_up, @TypeOf(value), .{ shared(value), delta });
}

/// The value of the invocation `delta` places after this one. GLSL: `subgroupShuffleDown`.
pub inline fn shuffleDown(value: anytype, delta: u32) @TypeOf(value) {
    return emit(.shuffle_down, @TypeOf(value), .{ shared(value), delta });
}

/// The value of one of the four invocations of this quad. GLSL: `subgroupQuadBroadcast`.
pub inline fn quadBroadcast(value: anytype, comptime from: u2) @TypeOf(value) {
    return emit(.quad_broadcast, @TypeOf(value), .{ shared(value), @as(u32, from) });
}

/// The value of the neighbour in a direction, within this quad. GLSL: `subgroupQuadSwapHorizontal` and its like.
pub inline fn quadSwap(value: anytype, comptime direction: enum { horizontal, vertical, diagonal }) @TypeOf(value) {
    return emit(.quad_swap, @TypeOf(value), .{ shared(value), @as(u32, @backingInt(direction)) });
}

/// Combines the values of all the active invocations. GLSL: `subgroupAdd` and its like.
pub inline fn reduce(comptime operation: Operation, value: anytype) @TypeOf(value) {
    return emit(arithmetic(operation, @TypeOf(value)), @TypeOf(value), .{ whole, shared(value) });
}

/// Combines the values of the active invocations up to this one. GLSL: `subgroupInclusiveAdd` and its like.
pub inline fn inclusiveScan(comptime operation: Operation, value: anytype) @TypeOf(value) {
    return emit(arithmetic(operation, @TypeOf(value)), @TypeOf(value), .{ inclusive, shared(value) });
}

/// Combines the values of the active invocations before this one. GLSL: `subgroupExclusiveAdd` and its like.
pub inline fn exclusiveScan(comptime operation: Operation, value: anytype) @TypeOf(value) {
    return emit(arithmetic(operation, @TypeOf(value)), @TypeOf(value), .{ exclusive, shared(value) });
}

/// Reduces each run of `cluster` invocations. GLSL: `subgroupClusteredAdd` and its like.
pub inline fn clustered(comptime operation: Operation, value: anytype, comptime cluster: u32) @TypeOf(value) {
    if (@popCount(cluster) != 1) @compileError("the size of a cluster is a power of two");
    return emit(arithmetic(operation, @TypeOf(value)), @TypeOf(value), .{ clusters, shared(value), cluster });
}

inline fn builtIn(comptime name: []const u8) u32 {
    return @extern(*addrspace(.input) const u32, .{ .name = name }).*;
}

inline fn shared(value: anytype) Shareable(@TypeOf(value)) {
    return value;
}

fn Shareable(comptime T: type) type {
    if (T == comptime_int) return u32;
    const fits = T == Lane(T) or @typeInfo(T).vector.len <= 4;
    switch (Lane(T)) {
        bool, u32, i32, u64, i64, f16, f32, f64 => if (fits) return T,
        else => {},
    }
    @compileError("a subgroup shares bools, floats, and integers of 32 or 64 bits, in up to 4 lanes; this is '" ++ @typeName(T) ++ "'");
}

fn arithmetic(comptime operation: Operation, comptime T: type) @EnumLiteral() {
    const is_logic = operation == .@"and" or operation == .@"or" or operation == .xor;
    if (@typeInfo(Lane(T)) == (if (is_logic) .float else .bool)) @compileError("'" ++ @typeName(T) ++ "' has no '" ++ @tagName(operation) ++ "'");
    return switch (operation) {
        .add => .scan_add,
        .mul => .scan_mul,
        .min => .scan_min,
        .max => .scan_max,
        .@"and" => .scan_and,
        .@"or" => .scan_or,
        .xor => .scan_xor,
    };
}
