// flags: -target spirv64-opencl
// flags: -target spirv32-opencl
// flags: -target spirv64-opencl -O small
// has: OpName %walk "walk"
// has: OpTypeForwardPointer
// has: ByVal
// has: BuiltIn GlobalInvocationId
// lacks: Private
const std = @import("std");
const Node = extern struct { next: ?*addrspace(.global) Node, value: u32 };
const Step = extern struct { on: bool, size: u32 };
const primes = [_]u8{ 2, 3, 5, 7 };
var visited: u32 = 0;
var scratch: [4]u32 addrspace(.shared) = undefined;

noinline fn visit(node: *addrspace(.global) Node) void {
    visited += 1;
    node.value += primes[visited % 4];
}

export fn walk(head: *addrspace(.global) Node, step: Step, bias: u8) callconv(.kernel) void {
    var cursor = head.next;
    while (cursor) |node| : (cursor = node.next) visit(node);
    scratch[std.spirv.global_invocation_id[0]] = if (step.on) step.size else bias;
    head.value = scratch[1];
}
