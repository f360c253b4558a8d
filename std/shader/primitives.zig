//! The geometry stage, which makes primitives from one.

const emit = @import("../intrinsic.zig").emit;
const Convention = @import("std").lang.CallingConvention;

pub fn shader(options: Convention.SpirvGeometryOptions) Convention {
    return .{ .spirv_geometry = options };
}

/// What the fragment shader is to read as `primitive_id`.
pub const primitive_id = @import("interface.zig").builtInOutput(u32, "primitive_id");

/// Adds a vertex to the strip, with what the outputs hold. They are undefined afterwards.
pub inline fn emitVertex() void {
    emit(.emit_vertex, void, .{});
}

/// Ends the strip.
pub inline fn endPrimitive() void {
    emit(.end_primitive, void, .{});
}
