//! The coordinates and sizes that suit each shape of image.

pub const Options = @import("std").lang.Type.Spirv.Image;

/// Zig's formats, and the others that Vulkan has. A comptime value of Zig's type coerces to this.
pub const Format = enum {
    unknown,
    rgba32f,
    rgba32i,
    rgba32u,
    rgba16f,
    rgba16i,
    rgba16u,
    rgba8unorm,
    rgba8snorm,
    rgba8i,
    rgba8u,
    r32f,
    r32i,
    r32u,
    rg32f,
    rg32i,
    rg32u,
    rgba16unorm,
    rgba16snorm,
    rg16f,
    rg16i,
    rg16u,
    rg16unorm,
    rg16snorm,
    r16f,
    r16i,
    r16u,
    r16unorm,
    r16snorm,
    rg8i,
    rg8u,
    rg8unorm,
    rg8snorm,
    r8i,
    r8u,
    r8unorm,
    r8snorm,
    rgb10a2u,
    rgb10a2unorm,
    rg11b10f,
    r64i,
    r64u,
};

/// The type in which a shader sees a channel.
pub fn Channel(comptime format: Format) type {
    const name = @tagName(format);
    return switch (name[name.len - 1]) {
        'i' => if (format == .r64i) i64 else i32,
        'u' => if (format == .r64u) u64 else u32,
        else => f32,
    };
}

/// An image type that `@SpirvType` has no name for. `dim` may also be "buffer" or "subpass".
pub fn Extended(comptime usage: Options.Usage, comptime dim: []const u8, comptime rest: anytype) type {
    const Dimensions = enum { @"1d", @"2d", @"3d", cube, buffer, subpass };
    return @import("../intrinsic.zig").Opaque(.image, .{
        .usage = usage,
        .format = @as(Format, rest.format),
        .dim = @field(Dimensions, dim),
        .depth = Options.Depth.not_depth,
        .access = @as(Options.Access, rest.access),
        .arrayed = rest.arrayed,
        .multisampled = rest.multisampled,
    });
}

fn Lanes(comptime count: comptime_int, comptime Element: type) type {
    return if (count == 1) Element else @Vector(count, Element);
}

/// `layers` adds a lane for the layer.
pub fn Coordinate(comptime Element: type, comptime dim: Options.Dimensionality, comptime layers: bool) type {
    const axes = switch (dim) {
        .@"1d" => 1,
        .@"2d" => 2,
        .@"3d", .cube => 3,
    };
    return Lanes(axes + @as(comptime_int, @intFromBool(layers)), Element);
}

/// A cube has the size of one face.
pub fn Size(comptime dim: Options.Dimensionality, comptime layers: bool) type {
    return Coordinate(i32, if (dim == .cube) .@"2d" else dim, layers);
}
