//! What only some stages of a draw can do.

const emit = @import("../intrinsic.zig").emit;
const Lane = @import("operation.zig").Lane;

/// Ends the invocation, and drops its fragment. GLSL: `discard`.
pub inline fn discard() noreturn {
    emit(.discard, noreturn, .{});
}

/// Drops the fragment but keeps running, so that its neighbours still have derivatives. GLSL: `demote`.
pub inline fn demote() void {
    emit(.demote, void, .{});
}

/// The value of an input, given by its pointer, within the covered part of the pixel. GLSL: `interpolateAtCentroid`.
pub inline fn interpolateAtCentroid(input: anytype) Interpolated(@TypeOf(input)) {
    return emit(.at_centroid, Interpolated(@TypeOf(input)), .{input});
}

/// The value of an input, given by its pointer, at one of the pixel's samples. GLSL: `interpolateAtSample`.
pub inline fn interpolateAtSample(input: anytype, sample: u32) Interpolated(@TypeOf(input)) {
    return emit(.at_sample, Interpolated(@TypeOf(input)), .{ input, sample });
}

/// The value of an input, given by its pointer, at an offset in pixels from the centre. GLSL: `interpolateAtOffset`.
pub inline fn interpolateAtOffset(input: anytype, offset: @Vector(2, f32)) Interpolated(@TypeOf(input)) {
    return emit(.at_offset, Interpolated(@TypeOf(input)), .{ input, offset });
}

fn Interpolated(comptime Pointer: type) type {
    const info = @typeInfo(Pointer);
    if (info != .pointer or info.pointer.attrs.@"addrspace" != .input or Lane(info.pointer.child) != f32) {
        @compileError("expected a pointer to an input of floats, but this is '" ++ @typeName(Pointer) ++ "'");
    }
    return info.pointer.child;
}

/// How many pixels one invocation shades, as powers of two.
pub const ShadingRate = packed struct(u32) { log2_height: u2 = 0, log2_width: u2 = 0, _: u28 = 0 };

/// The position of each vertex of the patch or the primitive that comes in. GLSL: `gl_in[i].gl_Position`.
pub inline fn inputPositions(comptime count: u32) *addrspace(.input) const [count]@Vector(4, f32) {
    return @import("interface.zig").builtInInput([count]@Vector(4, f32), "position");
}
