//! Task shaders, which start mesh workgroups, and mesh shaders, which make vertices and primitives.

const interface = @import("interface.zig");
const spirv = @import("std").spirv;
const Convention = @import("std").lang.CallingConvention;

/// The calling convention of a task shader with workgroups of this size. GLSL: the `main` of a `.task` file.
pub fn task(x: u32, y: u32, z: u32) Convention {
    return .{ .spirv_task = .{ .x = x, .y = y, .z = z } };
}

/// The calling convention of a mesh shader. GLSL: `layout(triangles, max_vertices = n, max_primitives = m) out`.
pub fn shader(options: Convention.SpirvMeshOptions) Convention {
    return .{ .spirv_mesh = options };
}

/// What a task shader's workgroup writes, and each mesh workgroup that it starts can read.
/// GLSL: `taskPayloadSharedEXT`.
pub inline fn payload(comptime T: type, comptime name: []const u8) *addrspace(.task_payload) T {
    return @extern(*addrspace(.task_payload) T, .{ .name = name });
}

pub const emitTasks = spirv.emitMeshTasks;
pub const setOutputs = spirv.setMeshOutputs;
pub const points = spirv.meshPointIndices;
pub const lines = spirv.meshLineIndices;
pub const triangles = spirv.meshTriangleIndices;

/// Whether to drop each primitive. GLSL: `gl_CullPrimitiveEXT`.
pub inline fn culled(comptime max_primitives: u32) *addrspace(.output) [max_primitives]bool {
    return interface.builtInOutput([max_primitives]bool, "cull_primitive");
}

/// What the fragment shader is to read as `primitive_id`, for each primitive.
/// GLSL: `gl_MeshPrimitivesEXT[i].gl_PrimitiveID`.
pub inline fn primitiveIds(comptime max_primitives: u32) *addrspace(.output) [max_primitives]u32 {
    return interface.builtInOutput([max_primitives]u32, "primitive_id");
}

/// The layer of the target that each primitive is drawn into. GLSL: `gl_MeshPrimitivesEXT[i].gl_Layer`.
pub inline fn layers(comptime max_primitives: u32) *addrspace(.output) [max_primitives]u32 {
    return interface.builtInOutput([max_primitives]u32, "layer");
}
