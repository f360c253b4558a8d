//! Built-in variables, barriers, images and specialization constants.

const emit = @import("intrinsic.zig").emit;
const image = @import("spirv/image.zig");
const stages = @import("spirv/stages.zig");

pub const position_in = @extern(*addrspace(.input) @Vector(4, f32), .{ .name = "position" });
pub const position_out = @extern(*addrspace(.output) @Vector(4, f32), .{ .name = "position" });
pub const point_size_in = @extern(*addrspace(.input) f32, .{ .name = "point_size" });
pub const point_size_out = @extern(*addrspace(.output) f32, .{ .name = "point_size" });
pub extern const vertex_index: u32 addrspace(.input);
pub extern const instance_index: u32 addrspace(.input);
pub extern const invocation_id: u32 addrspace(.input);
pub extern const base_vertex: u32 addrspace(.input);
pub extern const base_instance: u32 addrspace(.input);
pub extern const draw_index: u32 addrspace(.input);
pub extern const view_index: u32 addrspace(.input);

pub extern const frag_coord: @Vector(4, f32) addrspace(.input);
pub extern const point_coord: @Vector(2, f32) addrspace(.input);
pub extern const front_facing: bool addrspace(.input);
pub extern const helper_invocation: bool addrspace(.input);
pub extern const primitive_id: u32 addrspace(.input);
pub extern const sample_id: u32 addrspace(.input);
pub extern const sample_position: @Vector(2, f32) addrspace(.input);
pub extern var frag_depth: f32 addrspace(.output);
pub const sample_mask_in = @extern(*addrspace(.input) const [1]u32, .{ .name = "sample_mask" });
pub const sample_mask_out = @extern(*addrspace(.output) [1]u32, .{ .name = "sample_mask" });

pub extern const num_workgroups: @Vector(3, u32) addrspace(.input);
pub extern const workgroup_size: @Vector(3, u32) addrspace(.input);
pub extern const workgroup_id: @Vector(3, u32) addrspace(.input);
pub extern const local_invocation_id: @Vector(3, u32) addrspace(.input);
pub extern const global_invocation_id: @Vector(3, u32) addrspace(.input);
pub extern const local_invocation_index: u32 addrspace(.input);
pub extern const subgroup_size: u32 addrspace(.input);
pub extern const subgroup_id: u32 addrspace(.input);
pub extern const num_subgroups: u32 addrspace(.input);
pub extern const subgroup_local_invocation_id: u32 addrspace(.input);

pub const clipDistances = stages.clipDistances;
pub const cullDistances = stages.cullDistances;
pub const setMeshOutputs = stages.setMeshOutputs;
pub const emitMeshTasks = stages.emitMeshTasks;
pub const meshPositions = stages.meshPositions;
pub const meshPointIndices = stages.meshPointIndices;
pub const meshLineIndices = stages.meshLineIndices;
pub const meshTriangleIndices = stages.meshTriangleIndices;
pub const specConst = stages.specConst;
pub const imageSampleImplicitLod = image.sampleImplicitLod;
pub const imageQuerySize = image.querySize;
pub const imageWrite = image.write;

pub const Scope = stages.Scope;
pub const MemorySemantics = stages.MemorySemantics;
pub const controlBarrier = stages.controlBarrier;
pub const memoryBarrier = stages.memoryBarrier;

/// Waits for the workgroup, and makes what it wrote to `.shared` memory visible. GLSL: `barrier`.
pub inline fn workgroupBarrier() void {
    const workgroup: u32 = 2;
    const acquire_release_workgroup_memory: u32 = 0x108;
    emit(.control_barrier, void, .{ workgroup, workgroup, acquire_release_workgroup_memory });
}
