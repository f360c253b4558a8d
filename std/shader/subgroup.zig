//! Operations among the active invocations of a subgroup. They need SPIR-V 1.3.

const Lane = @import("assembly.zig").Lane;

/// One bit for each invocation.
pub const Ballot = @Vector(4, u32);
pub const Operation = enum { add, mul, min, max, @"and", @"or", xor };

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
    return emit("Elect", "", bool, 0, 0);
}

pub inline fn all(condition: bool) bool {
    return emit("All", "%value", bool, condition, 0);
}

pub inline fn any(condition: bool) bool {
    return emit("Any", "%value", bool, condition, 0);
}

pub inline fn allEqual(value: anytype) bool {
    return emit("AllEqual", "%value", bool, value, 0);
}

pub inline fn ballot(condition: bool) Ballot {
    return emit("Ballot", "%value", Ballot, condition, 0);
}

/// This invocation's bit.
pub inline fn inverseBallot(bits: Ballot) bool {
    return emit("InverseBallot", "%value", bool, bits, 0);
}

pub inline fn ballotBitExtract(bits: Ballot, index: u32) bool {
    return emit("BallotBitExtract", "%value %other", bool, bits, index);
}

pub inline fn ballotBitCount(bits: Ballot) u32 {
    return emit("BallotBitCount", "Reduce %value", u32, bits, 0);
}

pub inline fn ballotInclusiveBitCount(bits: Ballot) u32 {
    return emit("BallotBitCount", "InclusiveScan %value", u32, bits, 0);
}

pub inline fn ballotExclusiveBitCount(bits: Ballot) u32 {
    return emit("BallotBitCount", "ExclusiveScan %value", u32, bits, 0);
}

pub inline fn ballotFindLSB(bits: Ballot) u32 {
    return emit("BallotFindLSB", "%value", u32, bits, 0);
}

pub inline fn ballotFindMSB(bits: Ballot) u32 {
    return emit("BallotFindMSB", "%value", u32, bits, 0);
}

pub inline fn broadcast(value: anytype, comptime from: u32) @TypeOf(value) {
    return emit("Broadcast", "%value %other", @TypeOf(value), value, from);
}

pub inline fn broadcastFirst(value: anytype) @TypeOf(value) {
    return emit("BroadcastFirst", "%value", @TypeOf(value), value, 0);
}

pub inline fn shuffle(value: anytype, from: u32) @TypeOf(value) {
    return emit("Shuffle", "%value %other", @TypeOf(value), value, from);
}

pub inline fn shuffleXor(value: anytype, mask: u32) @TypeOf(value) {
    return emit("ShuffleXor", "%value %other", @TypeOf(value), value, mask);
}

pub inline fn shuffleUp(value: anytype, delta: u32) @TypeOf(value) {
    return emit("ShuffleUp", "%value %other", @TypeOf(value), value, delta);
}

pub inline fn shuffleDown(value: anytype, delta: u32) @TypeOf(value) {
    return emit("ShuffleDown", "%value %other", @TypeOf(value), value, delta);
}

pub inline fn quadBroadcast(value: anytype, comptime from: u2) @TypeOf(value) {
    return emit("QuadBroadcast", "%value %other", @TypeOf(value), value, from);
}

pub inline fn quadSwap(value: anytype, comptime direction: enum { horizontal, vertical, diagonal }) @TypeOf(value) {
    return emit("QuadSwap", "%value %other", @TypeOf(value), value, @backingInt(direction));
}

pub inline fn reduce(comptime operation: Operation, value: anytype) @TypeOf(value) {
    return emit(arithmetic(operation, @TypeOf(value)), "Reduce %value", @TypeOf(value), value, 0);
}

pub inline fn inclusiveScan(comptime operation: Operation, value: anytype) @TypeOf(value) {
    return emit(arithmetic(operation, @TypeOf(value)), "InclusiveScan %value", @TypeOf(value), value, 0);
}

pub inline fn exclusiveScan(comptime operation: Operation, value: anytype) @TypeOf(value) {
    return emit(arithmetic(operation, @TypeOf(value)), "ExclusiveScan %value", @TypeOf(value), value, 0);
}

/// Reduces each run of `cluster` invocations.
pub inline fn clustered(comptime operation: Operation, value: anytype, comptime cluster: u32) @TypeOf(value) {
    if (@popCount(cluster) != 1) @compileError("the size of a cluster is a power of two");
    return emit(arithmetic(operation, @TypeOf(value)), "ClusteredReduce %value %other", @TypeOf(value), value, cluster);
}

inline fn builtIn(comptime name: []const u8) u32 {
    return @extern(*addrspace(.input) const u32, .{ .name = name }).*;
}

inline fn emit(comptime name: []const u8, comptime operands: []const u8, comptime Result: type, value: anytype, other: u32) Result {
    comptime checkOperand(Result);
    if (@TypeOf(value) != comptime_int) comptime checkOperand(@TypeOf(value));
    const subgroup_scope = 3;
    return asm volatile ("%result = OpGroupNonUniform" ++ name ++ " %Result %scope " ++ operands
        : [result] "" (-> Result),
        : [Result] "t" (Result),
          [scope] "" (subgroup_scope),
          [value] "" (value),
          [other] "" (other),
    );
}

fn checkOperand(comptime T: type) void {
    const fits = T == Lane(T) or @typeInfo(T).vector.len <= 4;
    switch (Lane(T)) {
        bool, u32, i32, u64, i64, f16, f32, f64 => if (fits) return,
        else => {},
    }
    @compileError("a subgroup shares bools, floats, and integers of 32 or 64 bits, in up to 4 lanes; this is '" ++ @typeName(T) ++ "'");
}

fn arithmetic(comptime operation: Operation, comptime T: type) []const u8 {
    const info = @typeInfo(Lane(T));
    const kind = if (info == .float) "F" else "I";
    const order = if (info != .int) "F" else if (info.int.signedness == .signed) "S" else "U";
    const logic = if (info == .bool) "Logical" else "Bitwise";
    const is_logic = operation == .@"and" or operation == .@"or" or operation == .xor;
    if (info == (if (is_logic) .float else .bool)) @compileError("'" ++ @typeName(T) ++ "' has no '" ++ @tagName(operation) ++ "'");
    return switch (operation) {
        .add => kind ++ "Add",
        .mul => kind ++ "Mul",
        .min => order ++ "Min",
        .max => order ++ "Max",
        .@"and" => logic ++ "And",
        .@"or" => logic ++ "Or",
        .xor => logic ++ "Xor",
    };
}
