//! Packs the lanes of a vector into one number, with the first in the lowest bits, and unpacks them.

const emit = @import("../intrinsic.zig").emit;
const exists = @import("../intrinsic.zig").exists;
const portable = @import("portable.zig");
const Vec2 = @Vector(2, f32);
const Vec4 = @Vector(4, f32);
const UVec2 = @Vector(2, u32);

/// Clamps each lane to the range from 0 to 1, and gives it 8 bits. GLSL: `packUnorm4x8`.
pub inline fn packUnorm4x8(fractions: Vec4) u32 {
    return if (exists(.pack_unorm4x8, Vec4)) emit(.pack_unorm4x8, u32, .{fractions}) else portable.pack_unorm4x8(fractions);
}

/// Clamps each lane to the range from -1 to 1, and gives it 8 bits. GLSL: `packSnorm4x8`.
pub inline fn packSnorm4x8(fractions: Vec4) u32 {
    return if (exists(.pack_snorm4x8, Vec4)) emit(.pack_snorm4x8, u32, .{fractions}) else portable.pack_snorm4x8(fractions);
}

/// Clamps each lane to the range from 0 to 1, and gives it 16 bits. GLSL: `packUnorm2x16`.
pub inline fn packUnorm2x16(fractions: Vec2) u32 {
    return if (exists(.pack_unorm2x16, Vec2)) emit(.pack_unorm2x16, u32, .{fractions}) else portable.pack_unorm2x16(fractions);
}

/// Clamps each lane to the range from -1 to 1, and gives it 16 bits. GLSL: `packSnorm2x16`.
pub inline fn packSnorm2x16(fractions: Vec2) u32 {
    return if (exists(.pack_snorm2x16, Vec2)) emit(.pack_snorm2x16, u32, .{fractions}) else portable.pack_snorm2x16(fractions);
}

/// The bits of each lane as an `f16`. GLSL: `packHalf2x16`.
pub inline fn packHalf2x16(floats: Vec2) u32 {
    return if (exists(.pack_half2x16, Vec2)) emit(.pack_half2x16, u32, .{floats}) else portable.pack_half2x16(floats);
}

/// The `f64` that has these bits. GLSL: `packDouble2x32`.
pub inline fn packDouble2x32(words: UVec2) f64 {
    return if (exists(.pack_double2x32, UVec2)) emit(.pack_double2x32, f64, .{words}) else portable.pack_double2x32(words);
}

/// Four fractions from 0 to 1. GLSL: `unpackUnorm4x8`.
pub inline fn unpackUnorm4x8(word: u32) Vec4 {
    return if (exists(.unpack_unorm4x8, u32)) emit(.unpack_unorm4x8, Vec4, .{word}) else portable.unpack_unorm4x8(word);
}

/// Four fractions from -1 to 1. GLSL: `unpackSnorm4x8`.
pub inline fn unpackSnorm4x8(word: u32) Vec4 {
    return if (exists(.unpack_snorm4x8, u32)) emit(.unpack_snorm4x8, Vec4, .{word}) else portable.unpack_snorm4x8(word);
}

/// Two fractions from 0 to 1. GLSL: `unpackUnorm2x16`.
pub inline fn unpackUnorm2x16(word: u32) Vec2 {
    return if (exists(.unpack_unorm2x16, u32)) emit(.unpack_unorm2x16, Vec2, .{word}) else portable.unpack_unorm2x16(word);
}

/// Two fractions from -1 to 1. GLSL: `unpackSnorm2x16`.
pub inline fn unpackSnorm2x16(word: u32) Vec2 {
    return if (exists(.unpack_snorm2x16, u32)) emit(.unpack_snorm2x16, Vec2, .{word}) else portable.unpack_snorm2x16(word);
}

/// The two `f16`s of a word. GLSL: `unpackHalf2x16`.
pub inline fn unpackHalf2x16(word: u32) Vec2 {
    return if (exists(.unpack_half2x16, u32)) emit(.unpack_half2x16, Vec2, .{word}) else portable.unpack_half2x16(word);
}

/// The bits of an `f64`. GLSL: `unpackDouble2x32`.
pub inline fn unpackDouble2x32(double: f64) UVec2 {
    return if (exists(.unpack_double2x32, f64)) emit(.unpack_double2x32, UVec2, .{double}) else portable.unpack_double2x32(double);
}
