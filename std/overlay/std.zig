//! Laid over Zig's `std.zig`.

pub const gpu = @import("../gpu.zig");
pub const spirv = @import("../spirv.zig");

/// A module has entry points, and no code that starts a process.
pub const start = struct {};
