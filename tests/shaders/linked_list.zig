//! Six invocations in eight walk a list through device addresses, and add their sums to a counter.

const Node = extern struct { next: ?*addrspace(.physical_storage_buffer) const Node, value: u32 };
const List = extern struct { head: ?*addrspace(.physical_storage_buffer) const Node };

const list = @extern(*addrspace(.push_constant) const List, .{ .name = "list" });
const result = @extern(*addrspace(.storage_buffer) extern struct { total: u32 }, .{
    .name = "result",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } },
});

export fn main() callconv(.{ .spirv_kernel = .{ .x = 8, .y = 1, .z = 1 } }) void {
    var sum: u32 = 0;
    // The walk must diverge: lavapipe loads through a uniform address even when no invocation is active.
    var cursor = if (@import("std").spirv.local_invocation_id[0] < 6) list.head else null;
    while (cursor) |node| : (cursor = node.next) sum += node.value;
    _ = @atomicRmw(u32, &result.total, .Add, sum, .monotonic);
}
