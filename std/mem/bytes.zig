//! Views of values as bytes, and byte order. Every GPU target is little-endian.

const Endian = @import("std").lang.Endian;
const Size = @import("std").lang.Type.Pointer.Size;

pub inline fn readInt(comptime T: type, buffer: *const [@divExact(@typeInfo(T).int.bits, 8)]u8, endian: Endian) T {
    return toNative(T, @bitCast(buffer.*), endian);
}

pub inline fn writeInt(comptime T: type, buffer: *[@divExact(@typeInfo(T).int.bits, 8)]u8, value: T, endian: Endian) void {
    buffer.* = @bitCast(nativeTo(T, value, endian));
}

/// Reads an integer from however many bytes there are.
pub fn readVarInt(comptime ReturnType: type, bytes: []const u8, endian: Endian) ReturnType {
    var value: @Int(@typeInfo(ReturnType).int.signedness, @max(@bitSizeOf(ReturnType), 16)) = 0;
    for (0..bytes.len) |index| value = value << 8 | bytes[if (endian == .big) index else bytes.len - 1 - index];
    return @truncate(value);
}

pub fn toNative(comptime T: type, x: T, endianness_of_x: Endian) T {
    return if (endianness_of_x == .little) x else @byteSwap(x);
}

pub fn littleToNative(comptime T: type, x: T) T {
    return x;
}

pub fn bigToNative(comptime T: type, x: T) T {
    return @byteSwap(x);
}

pub const nativeTo = toNative;
pub const nativeToLittle = littleToNative;
pub const nativeToBig = bigToNative;

pub fn asBytes(ptr: anytype) View(@TypeOf(ptr), .one, [@sizeOf(@typeInfo(@TypeOf(ptr)).pointer.child)]u8) {
    return @ptrCast(ptr);
}

pub fn toBytes(value: anytype) [@sizeOf(@TypeOf(value))]u8 {
    return asBytes(&value).*;
}

pub fn bytesAsValue(comptime T: type, bytes: anytype) View(@TypeOf(bytes), .one, T) {
    return @ptrCast(if (@typeInfo(@TypeOf(bytes)).pointer.size == .slice) bytes.ptr else bytes);
}

pub fn bytesToValue(comptime T: type, bytes: anytype) T {
    return bytesAsValue(T, bytes).*;
}

pub fn bytesAsSlice(comptime T: type, bytes: anytype) View(@TypeOf(bytes), .slice, T) {
    if (@sizeOf(T) == 0) return &.{};
    const items: View(@TypeOf(bytes), .many, T) = @ptrCast(bytes.ptr);
    return items[0..@divExact(bytes.len, @sizeOf(T))];
}

pub fn sliceAsBytes(slice: anytype) View(@TypeOf(slice), .slice, u8) {
    const bytes: View(@TypeOf(slice), .many, u8) = @ptrCast(slice.ptr);
    return bytes[0 .. slice.len * @sizeOf(@import("../meta.zig").Elem(@TypeOf(slice)))];
}

/// A pointer to the same memory as `Pointer`, with the same qualifiers and alignment.
fn View(comptime Pointer: type, comptime size: Size, comptime Child: type) type {
    const info = @typeInfo(Pointer).pointer;
    var attributes = info.attrs;
    if (attributes.@"align" == null and @alignOf(info.child) != @alignOf(Child)) attributes.@"align" = @alignOf(info.child);
    return @Pointer(size, attributes, Child, null);
}
