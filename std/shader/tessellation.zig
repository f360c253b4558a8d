//! The two stages that divide a patch into primitives.

const Convention = @import("std").lang.CallingConvention;

/// The calling convention of a control shader, which runs once for each of the `vertices` that it outputs.
/// GLSL: `layout(vertices = n) out`.
pub fn control(vertices: u32) Convention {
    return .{ .spirv_tessellation_control = .{ .vertices = vertices } };
}

/// The calling convention of an evaluation shader. GLSL: `layout(quads, equal_spacing, ccw) in`.
pub fn evaluation(options: Convention.SpirvTessellationOptions) Convention {
    return .{ .spirv_tessellation_evaluation = options };
}

/// Into how many parts a control shader wants each edge divided. GLSL: `gl_TessLevelOuter`.
pub const outer = @extern(*addrspace(.output) [4]f32, .{ .name = "tess_level_outer" });
/// Into how many parts a control shader wants the inside divided. GLSL: `gl_TessLevelInner`.
pub const inner = @extern(*addrspace(.output) [2]f32, .{ .name = "tess_level_inner" });

/// `outer`, as an evaluation shader reads it. GLSL: `gl_TessLevelOuter`.
pub const outer_in = @extern(*addrspace(.input) const [4]f32, .{ .name = "tess_level_outer" });
/// `inner`, as an evaluation shader reads it. GLSL: `gl_TessLevelInner`.
pub const inner_in = @extern(*addrspace(.input) const [2]f32, .{ .name = "tess_level_inner" });

/// Where in its patch an evaluation shader's vertex is. GLSL: `gl_TessCoord`.
pub extern const tess_coord: @Vector(3, f32) addrspace(.input);
/// How many vertices the incoming patch has. GLSL: `gl_PatchVerticesIn`.
pub extern const patch_vertices: u32 addrspace(.input);
