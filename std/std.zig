//! The part of Zig's standard library that makes sense on a GPU.

pub const Target = @import("Target.zig");
pub const builtin = lang;
pub const debug = @import("debug.zig");
pub const gpu = @import("gpu.zig");
pub const lang = @import("lang.zig");
pub const spirv = @import("spirv.zig");
pub const testing = @import("testing.zig");
