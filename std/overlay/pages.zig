//! Laid over Zig's `heap/PageAllocator.zig`.

pub const vtable = @import("allocator.zig").plain.vtable.*;
