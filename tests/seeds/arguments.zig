//! A kernel with parameters of any type.
const Value = u32;
const Pair = extern struct { first: Value, second: f32 };
const table = [2]Value{ undefined, @import("std").mem.zeroes(Value) };
var last: Value = undefined;
var counter: u32 addrspace(.global) = 0;

export fn main(out: [*]addrspace(.global) Value, scratch: *addrspace(.shared) Pair, pair: Pair, value: Value, index: u32) callconv(.kernel) void {
    scratch.* = pair;
    last = if (index > 2) value else table[index];
    out[index] = scratch.first;
    out[@atomicRmw(u32, &counter, .Add, 1, .monotonic)] = last;
}
