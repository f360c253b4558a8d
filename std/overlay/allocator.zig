//! The heap as a `std.mem.Allocator`.

const std = @import("std");
const blocks = @import("blocks.zig");
const runner = @import("../report/tests.zig");
const is_test = @import("builtin").is_test;
const Alignment = std.mem.Alignment;

pub const plain = Heap(false).allocator;
/// Fails a test that does not free all that it allocates.
pub const counted = Heap(true).allocator;

fn Heap(comptime finds_leaks: bool) type {
    return struct {
        const allocator: std.mem.Allocator = .{
            .ptr = undefined,
            .vtable = &.{ .alloc = alloc, .resize = resize, .remap = remap, .free = free },
        };

        fn alloc(_: *anyopaque, length: usize, alignment: Alignment, _: usize) ?[*]u8 {
            const start = blocks.take(length, alignment.toByteUnits()) orelse {
                if (is_test) runner.recordHeapFull();
                return null;
            };
            if (finds_leaks) runner.recordAllocation(0, length);
            return start;
        }

        fn resize(_: *anyopaque, memory: []u8, _: Alignment, length: usize, _: usize) bool {
            if (!blocks.resize(memory, length)) return false;
            if (finds_leaks) runner.recordAllocation(memory.len, length);
            return true;
        }

        fn remap(context: *anyopaque, memory: []u8, alignment: Alignment, length: usize, caller: usize) ?[*]u8 {
            return if (resize(context, memory, alignment, length, caller)) memory.ptr else null;
        }

        fn free(_: *anyopaque, memory: []u8, _: Alignment, _: usize) void {
            blocks.release(memory);
            if (finds_leaks) runner.recordAllocation(memory.len, 0);
        }
    };
}
