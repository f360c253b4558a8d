//! Laid over Zig's `heap.zig`. Whatever would ask the system for memory shares one bounded heap.

pub const page_size_min: usize = @import("blocks.zig").unit;
pub const page_size_max = page_size_min;
pub const page_allocator = @import("allocator.zig").plain;
pub const smp_allocator = page_allocator;
