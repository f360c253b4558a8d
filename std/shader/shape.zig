//! The coordinates and sizes that suit each shape of image.

pub const Options = @import("std").lang.Type.Spirv.Image;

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
