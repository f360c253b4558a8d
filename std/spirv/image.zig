//! The image functions of `std.spirv`. Each takes a pointer to its image, or on OpenCL the image itself.

const emit = @import("../intrinsic.zig").emit;
const Options = @import("../lang.zig").Type.Spirv.Image;

fn Handle(comptime Reference: type) type {
    return if (@typeInfo(Reference) == .pointer) @typeInfo(Reference).pointer.child else Reference;
}

fn optionsOf(comptime Reference: type) Options {
    const info = @typeInfo(Handle(Reference));
    if (info == .spirv and info.spirv == .image) return info.spirv.image;
    if (info == .spirv and info.spirv == .sampled_image) return optionsOf(info.spirv.sampled_image);
    @compileError("expected an image, but this is " ++ @typeName(Reference));
}

fn Lanes(comptime count: comptime_int, comptime Element: type) type {
    return if (count == 1) Element else @Vector(count, Element);
}

fn Coordinate(comptime Reference: type, comptime Element: type) type {
    const options = optionsOf(Reference);
    const axes = switch (options.dim) {
        .@"1d" => 1,
        .@"2d" => 2,
        .@"3d", .cube => 3,
    };
    return Lanes(axes + @as(comptime_int, @intFromBool(options.arrayed)), Element);
}

/// A cube has the size of one face.
fn Size(comptime Reference: type) type {
    const options = optionsOf(Reference);
    return if (options.dim == .cube) Lanes(if (options.arrayed) 3 else 2, u32) else Coordinate(Reference, u32);
}

/// An OpenCL image has no texel type of its own, and is accessed as floats.
fn Texel(comptime Reference: type) type {
    return switch (optionsOf(Reference).usage) {
        inline else => |Element| @Vector(4, if (Element == void) f32 else Element),
    };
}

inline fn load(reference: anytype) Handle(@TypeOf(reference)) {
    return if (@typeInfo(@TypeOf(reference)) == .pointer) reference.* else reference;
}

/// Samples at the level of detail that the derivatives of `coordinate` give.
pub inline fn sampleImplicitLod(sampled_image: anytype, coordinate: Coordinate(@TypeOf(sampled_image), f32)) Texel(@TypeOf(sampled_image)) {
    const Reference = @TypeOf(sampled_image);
    if (@typeInfo(Handle(Reference)).spirv != .sampled_image) @compileError("only a `.sampled_image` can be sampled");
    if (optionsOf(Reference).multisampled) @compileError("a multisampled image cannot be sampled; fetch from it");
    return emit(.sample, Texel(Reference), .{ load(sampled_image), coordinate });
}

/// The size of an image that has no levels of detail.
pub inline fn querySize(image: anytype) Size(@TypeOf(image)) {
    const Reference = @TypeOf(image);
    const options = optionsOf(Reference);
    if (@typeInfo(Handle(Reference)).spirv != .image or (options.usage == .sampled and !options.multisampled)) {
        @compileError("only a storage or multisampled image has one size");
    }
    return emit(.image_size, Size(Reference), .{load(image)});
}

/// `T` is the type of one coordinate.
pub inline fn write(image: anytype, T: type, coordinate: Coordinate(@TypeOf(image), T), texel: Texel(@TypeOf(image))) void {
    if (T != u32 and T != i32) @compileError("a texel is written at `u32` or `i32` coordinates");
    const options = optionsOf(@TypeOf(image));
    if (options.usage == .sampled or options.access == .read_only) @compileError("this image cannot be written");
    emit(.image_write, void, .{ load(image), coordinate, texel });
}
