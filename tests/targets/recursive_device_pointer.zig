// flags: -target spirv64-vulkan
// has: OpTypeForwardPointer
// has: PhysicalStorageBuffer64
const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const Node = extern struct { next: ?*addrspace(.physical_storage_buffer) Node, value: u32 };
const head = @extern(*addrspace(.push_constant) const Node, .{ .name = "head" });

export fn main() callconv(.kernel) void {
    var cursor = head.next;
    while (cursor) |node| : (cursor = node.next) out.data[0] += node.value;
}
