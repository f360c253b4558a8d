//! The geometry stage, which makes primitives from one.

const emit = @import("../intrinsic.zig").emit;
const Convention = @import("std").lang.CallingConvention;

/// The calling convention of a geometry shader. GLSL: `layout(triangles) in` and
/// `layout(line_strip, max_vertices = n) out`.
pub fn shader(options: Convention.SpirvGeometryOptions) Convention {
    return .{ .spirv_geometry = options };
}

/// What the fragment shader is to read as `primitive_id`. GLSL: `gl_PrimitiveID`.
pub const primitive_id = @extern(*addrspace(.output) u32, .{ .name = "primitive_id" });

/// Adds a vertex to the strip, with what the outputs hold. They are undefined afterwards. GLSL: `EmitVertex`.
pub inline fn emitVertex() void {
    emit(.emit_vertex, void, .{});
}

/// Ends the strip. GLSL: `EndPrimitive`.
pub inline fn endPrimitive() void {
    emit(.end_primitive, void, .{});
}
