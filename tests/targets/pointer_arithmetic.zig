// flags: -mcpu vulkan_v1_2+variable_pointers
// has: OpEntryPoint
const Words = extern struct { data: [16]u32 };
const storage = @extern(*addrspace(.storage_buffer) Words, .{ .name = "storage", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const global = @extern(*addrspace(.global) Words, .{ .name = "global", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });
var shared: Words addrspace(.shared) = undefined;

comptime {
    if (!@import("builtin").cpu.has(.spirv, .variable_pointers)) unreachable;
}

export fn main() callconv(.kernel) void {
    inline for (.{ storage, global, &shared }) |words| {
        const items: []addrspace(@typeInfo(@TypeOf(words)).pointer.attrs.@"addrspace".?) u32 = &words.data;
        const moved = items.ptr + items[0];
        (moved - 1)[0] = @intFromPtr(moved) - @intFromPtr(items.ptr);
    }
}
