//! The part of Zig's standard library that makes sense on a GPU.

pub const Target = @import("Target.zig");
pub const builtin = lang;
pub const debug = @import("debug.zig");
pub const gpu = @import("gpu.zig");
pub const lang = @import("lang.zig");
pub const spirv = @import("spirv.zig");
pub const testing = @import("testing.zig");

pub const ArrayList = array_list.ArrayList;
pub const ArrayListUnmanaged = ArrayList;
pub const EnumArray = enums.EnumArray;
pub const EnumMap = enums.EnumMap;
pub const EnumSet = enums.EnumSet;
pub const StaticBitSet = bit_set.Static;
pub const array_list = @import("array_list.zig");
pub const ascii = @import("ascii.zig");
pub const bit_set = @import("bit_set.zig");
pub const enums = @import("enums.zig");
pub const fmt = @import("fmt.zig");
pub const hash = @import("hash.zig");
pub const math = @import("math.zig");
pub const mem = @import("mem.zig");
pub const meta = @import("meta.zig");
pub const simd = @import("simd.zig");
pub const sort = @import("sort.zig");
