//! The two stages that divide a patch into primitives.

const interface = @import("interface.zig");
const Convention = @import("std").lang.CallingConvention;

/// The calling convention of a control shader, which runs once for each of the `vertices` that it outputs.
pub fn control(vertices: u32) Convention {
    return .{ .spirv_tessellation_control = .{ .vertices = vertices } };
}

pub fn evaluation(options: Convention.SpirvTessellationOptions) Convention {
    return .{ .spirv_tessellation_evaluation = options };
}

/// Into how many parts a control shader wants each edge divided, and the inside.
pub const outer = interface.builtInOutput([4]f32, "tess_level_outer");
pub const inner = interface.builtInOutput([2]f32, "tess_level_inner");

/// The same, as an evaluation shader reads them.
pub const outer_in = interface.builtInInput([4]f32, "tess_level_outer");
pub const inner_in = interface.builtInInput([2]f32, "tess_level_inner");

/// Where in its patch an evaluation shader's vertex is.
pub extern const tess_coord: @Vector(3, f32) addrspace(.input);
/// How many vertices the incoming patch has.
pub extern const patch_vertices: u32 addrspace(.input);
