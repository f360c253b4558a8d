//! Differences between neighbouring fragments. All four of a quad must make each call.

const emit = @import("../intrinsic.zig").emit;
const Lane = @import("operation.zig").Lane;

/// How much `x` changes from one pixel to the next across. GLSL: `dFdx`.
pub inline fn dFdx(x: anytype) @TypeOf(x) {
    return emit(.dx, Differentiable(@TypeOf(x)), .{x});
}

/// How much `x` changes from one row of pixels to the next. GLSL: `dFdy`.
pub inline fn dFdy(x: anytype) @TypeOf(x) {
    return emit(.dy, Differentiable(@TypeOf(x)), .{x});
}

/// The sum of the magnitudes of `dFdx` and `dFdy`. GLSL: `fwidth`.
pub inline fn fwidth(x: anytype) @TypeOf(x) {
    return emit(.width, Differentiable(@TypeOf(x)), .{x});
}

/// How much `x` changes from one pixel to the next across, from this fragment's own neighbour. GLSL: `dFdxFine`.
pub inline fn dFdxFine(x: anytype) @TypeOf(x) {
    return emit(.dx_fine, Differentiable(@TypeOf(x)), .{x});
}

/// How much `x` changes from one row of pixels to the next, from this fragment's own neighbour. GLSL: `dFdyFine`.
pub inline fn dFdyFine(x: anytype) @TypeOf(x) {
    return emit(.dy_fine, Differentiable(@TypeOf(x)), .{x});
}

/// The sum of the magnitudes of `dFdxFine` and `dFdyFine`. GLSL: `fwidthFine`.
pub inline fn fwidthFine(x: anytype) @TypeOf(x) {
    return emit(.width_fine, Differentiable(@TypeOf(x)), .{x});
}

/// How much `x` changes from one pixel to the next across, which may be one value for a whole quad. GLSL: `dFdxCoarse`.
pub inline fn dFdxCoarse(x: anytype) @TypeOf(x) {
    return emit(.dx_coarse, Differentiable(@TypeOf(x)), .{x});
}

/// How much `x` changes from one row of pixels to the next, which may be one value for a whole quad.
/// GLSL: `dFdyCoarse`.
pub inline fn dFdyCoarse(x: anytype) @TypeOf(x) {
    return emit(.dy_coarse, Differentiable(@TypeOf(x)), .{x});
}

/// The sum of the magnitudes of `dFdxCoarse` and `dFdyCoarse`. GLSL: `fwidthCoarse`.
pub inline fn fwidthCoarse(x: anytype) @TypeOf(x) {
    return emit(.width_coarse, Differentiable(@TypeOf(x)), .{x});
}

fn Differentiable(comptime T: type) type {
    if (Lane(T) != f32) @compileError("only an `f32` or a vector of them has a derivative");
    return T;
}
