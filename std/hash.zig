//! Small hashes that are not cryptographic.

pub const Adler32 = @import("hash/Adler32.zig");
pub const Crc32 = @import("hash/Crc32.zig");
pub const Fnv1a_32 = @import("hash/fnv.zig").Fnv1a(u32, 0x0100_0193, 0x811c_9dc5);
pub const Fnv1a_64 = @import("hash/fnv.zig").Fnv1a(u64, 0x100_0000_01b3, 0xcbf2_9ce4_8422_2325);
pub const Fnv1a_128 = @import("hash/fnv.zig").Fnv1a(u128, 1 << 88 | 0x13b, 0x6c62272e_07bb0142_62b82175_6295c58d);
pub const murmur = @import("hash/murmur.zig");
pub const Murmur2_32 = murmur.Murmur2_32;
pub const Murmur3_32 = murmur.Murmur3_32;
pub const XxHash32 = @import("hash/XxHash32.zig");
