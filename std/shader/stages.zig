//! What only a fragment shader can do.

const assembly = @import("assembly.zig");

pub fn Derivative(comptime instruction: []const u8) type {
    return struct {
        pub inline fn call(x: anytype) @TypeOf(x) {
            if (assembly.Lane(@TypeOf(x)) != f32) @compileError("only an `f32` or a vector of them has a derivative");
            // Volatile, because moving it into a branch would lose the neighbouring fragments.
            return asm volatile ("%result = " ++ instruction ++ " %T %x"
                : [result] "" (-> @TypeOf(x)),
                : [T] "t" (@TypeOf(x)),
                  [x] "" (x),
            );
        }
    };
}

/// Ends the invocation, and drops its fragment.
pub inline fn discard() noreturn {
    asm volatile ("OpKill");
    unreachable;
}

/// Drops the fragment but keeps running, so that its neighbours still have derivatives.
pub inline fn demote() void {
    asm volatile ("OpDemoteToHelperInvocation");
}

pub inline fn interpolateAtCentroid(input: anytype) Interpolated(@TypeOf(input)) {
    return interpolate("InterpolateAtCentroid %a", input, {});
}

pub inline fn interpolateAtSample(input: anytype, sample: u32) Interpolated(@TypeOf(input)) {
    return interpolate("InterpolateAtSample %a %b", input, sample);
}

/// `offset` is in pixels from the centre.
pub inline fn interpolateAtOffset(input: anytype, offset: @Vector(2, f32)) Interpolated(@TypeOf(input)) {
    return interpolate("InterpolateAtOffset %a %b", input, offset);
}

inline fn interpolate(comptime instruction: []const u8, input: anytype, place: anytype) Interpolated(@TypeOf(input)) {
    return assembly.emit(assembly.extended(instruction), Interpolated(@TypeOf(input)), input, place, {});
}

fn Interpolated(comptime Pointer: type) type {
    const info = @typeInfo(Pointer);
    if (info != .pointer or info.pointer.attrs.@"addrspace" != .input or assembly.Lane(info.pointer.child) != f32) {
        @compileError("expected a pointer to an input of floats, but this is '" ++ @typeName(Pointer) ++ "'");
    }
    return info.pointer.child;
}
