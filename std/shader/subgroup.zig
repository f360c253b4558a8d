//! Operations among the active invocations of a subgroup. They need SPIR-V 1.3.

const emit = @import("../intrinsic.zig").emit;
const Lane = @import("operation.zig").Lane;

/// One bit for each invocation.
pub const Ballot = @Vector(4, u32);
pub const Operation = enum { add, mul, min, max, @"and", @"or", xor };

// Which invocations contribute to a result, as SPIR-V numbers the choices.
const whole = 0;
const inclusive = 1;
const exclusive = 2;
const clusters = 3;

pub inline fn size() u32 {
    return builtIn("subgroup_size");
}

/// This invocation's place in its subgroup.
pub inline fn invocation() u32 {
    return builtIn("subgroup_local_invocation_id");
}

/// This subgroup's place in its workgroup.
pub inline fn id() u32 {
    return builtIn("subgroup_id");
}

/// How many subgroups the workgroup has.
pub inline fn count() u32 {
    return builtIn("num_subgroups");
}

pub inline fn barrier() void {
    @import("std").spirv.controlBarrier(.subgroup, .subgroup, .{
        .acquire_release = true,
        .uniform_memory = true,
        .workgroup_memory = true,
        .image_memory = true,
    });
}

/// True in the first active invocation only.
pub inline fn elect() bool {
    return emit(.elect, bool, .{});
}

pub inline fn all(condition: bool) bool {
    return emit(.all, bool, .{condition});
}

pub inline fn any(condition: bool) bool {
    return emit(.any, bool, .{condition});
}

pub inline fn allEqual(value: anytype) bool {
    return emit(.all_equal, bool, .{shared(value)});
}

pub inline fn ballot(condition: bool) Ballot {
    return emit(.ballot, Ballot, .{condition});
}

/// This invocation's bit.
pub inline fn inverseBallot(bits: Ballot) bool {
    return emit(.inverse_ballot, bool, .{bits});
}

pub inline fn ballotBitExtract(bits: Ballot, index: u32) bool {
    return emit(.ballot_bit, bool, .{ bits, index });
}

pub inline fn ballotBitCount(bits: Ballot) u32 {
    return emit(.ballot_count, u32, .{ whole, bits });
}

pub inline fn ballotInclusiveBitCount(bits: Ballot) u32 {
    return emit(.ballot_count, u32, .{ inclusive, bits });
}

pub inline fn ballotExclusiveBitCount(bits: Ballot) u32 {
    return emit(.ballot_count, u32, .{ exclusive, bits });
}

pub inline fn ballotFindLSB(bits: Ballot) u32 {
    return emit(.ballot_lowest, u32, .{bits});
}

pub inline fn ballotFindMSB(bits: Ballot) u32 {
    return emit(.ballot_highest, u32, .{bits});
}

pub inline fn broadcast(value: anytype, comptime from: u32) @TypeOf(value) {
    return emit(.broadcast, @TypeOf(value), .{ shared(value), from });
}

pub inline fn broadcastFirst(value: anytype) @TypeOf(value) {
    return emit(.broadcast_first, @TypeOf(value), .{shared(value)});
}

pub inline fn shuffle(value: anytype, from: u32) @TypeOf(value) {
    return emit(.shuffle, @TypeOf(value), .{ shared(value), from });
}

pub inline fn shuffleXor(value: anytype, mask: u32) @TypeOf(value) {
    return emit(.shuffle_xor, @TypeOf(value), .{ shared(value), mask });
}

pub inline fn shuffleUp(value: anytype, delta: u32) @TypeOf(value) {
    return emit(.shuffle_up, @TypeOf(value), .{ shared(value), delta });
}

pub inline fn shuffleDown(value: anytype, delta: u32) @TypeOf(value) {
    return emit(.shuffle_down, @TypeOf(value), .{ shared(value), delta });
}

pub inline fn quadBroadcast(value: anytype, comptime from: u2) @TypeOf(value) {
    return emit(.quad_broadcast, @TypeOf(value), .{ shared(value), @as(u32, from) });
}

pub inline fn quadSwap(value: anytype, comptime direction: enum { horizontal, vertical, diagonal }) @TypeOf(value) {
    return emit(.quad_swap, @TypeOf(value), .{ shared(value), @as(u32, @backingInt(direction)) });
}

pub inline fn reduce(comptime operation: Operation, value: anytype) @TypeOf(value) {
    return emit(arithmetic(operation, @TypeOf(value)), @TypeOf(value), .{ whole, shared(value) });
}

pub inline fn inclusiveScan(comptime operation: Operation, value: anytype) @TypeOf(value) {
    return emit(arithmetic(operation, @TypeOf(value)), @TypeOf(value), .{ inclusive, shared(value) });
}

pub inline fn exclusiveScan(comptime operation: Operation, value: anytype) @TypeOf(value) {
    return emit(arithmetic(operation, @TypeOf(value)), @TypeOf(value), .{ exclusive, shared(value) });
}

/// Reduces each run of `cluster` invocations.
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
