//! The part of `std.spirv` that only some stages use.

const emit = @import("../intrinsic.zig").emit;

pub const Scope = enum(u32) { cross_device, device, workgroup, subgroup, invocation, queue_family, shader_call_khr };

pub const MemorySemantics = packed struct(u32) {
    _reserved_bit_0: bool = false,
    acquire: bool = false,
    release: bool = false,
    acquire_release: bool = false,
    sequentially_consistent: bool = false,
    _reserved_bit_5: bool = false,
    uniform_memory: bool = false,
    subgroup_memory: bool = false,
    workgroup_memory: bool = false,
    cross_workgroup_memory: bool = false,
    atomic_counter_memory: bool = false,
    image_memory: bool = false,
    output_memory: bool = false,
    make_available: bool = false,
    make_visible: bool = false,
    @"volatile": bool = false,
    _reserved: u16 = 0,

    pub const none: MemorySemantics = .{};
};

/// Waits for every invocation of `execution`, and orders memory as `memoryBarrier` does.
pub inline fn controlBarrier(comptime execution: Scope, comptime memory: Scope, comptime semantics: MemorySemantics) void {
    emit(.control_barrier, void, .{ @backingInt(execution), @backingInt(memory), @backingInt(semantics) });
}

pub inline fn memoryBarrier(comptime memory: Scope, comptime semantics: MemorySemantics) void {
    emit(.memory_barrier, void, .{ @backingInt(memory), @backingInt(semantics) });
}

inline fn output(comptime T: type, comptime name: []const u8) *addrspace(.output) T {
    return @extern(*addrspace(.output) T, .{ .name = name });
}

/// The vertex's distances from planes. What is at a negative distance is cut off. GLSL: `gl_ClipDistance`.
pub inline fn clipDistances(comptime count: u32) *addrspace(.output) [count]f32 {
    return output([count]f32, "clip_distance");
}

/// The vertex's distances from planes. A primitive that is wholly behind one is dropped. GLSL: `gl_CullDistance`.
pub inline fn cullDistances(comptime count: u32) *addrspace(.output) [count]f32 {
    return output([count]f32, "cull_distance");
}

/// The position of each vertex of a mesh shader, or of a tessellation control shader.
/// GLSL: `gl_MeshVerticesEXT[i].gl_Position` and `gl_out[i].gl_Position`.
pub inline fn meshPositions(comptime max_vertices: u32) *addrspace(.output) [max_vertices]@Vector(4, f32) {
    return output([max_vertices]@Vector(4, f32), "position");
}

/// The vertex of each point of a mesh shader. GLSL: `gl_PrimitivePointIndicesEXT`.
pub inline fn meshPointIndices(comptime max_primitives: u32) *addrspace(.output) [max_primitives]u32 {
    return output([max_primitives]u32, "primitive_point_indices");
}

/// The vertices of each line of a mesh shader. GLSL: `gl_PrimitiveLineIndicesEXT`.
pub inline fn meshLineIndices(comptime max_primitives: u32) *addrspace(.output) [max_primitives]@Vector(2, u32) {
    return output([max_primitives]@Vector(2, u32), "primitive_line_indices");
}

/// The vertices of each triangle of a mesh shader. GLSL: `gl_PrimitiveTriangleIndicesEXT`.
pub inline fn meshTriangleIndices(comptime max_primitives: u32) *addrspace(.output) [max_primitives]@Vector(3, u32) {
    return output([max_primitives]@Vector(3, u32), "primitive_triangle_indices");
}

/// Says how much of its outputs a mesh shader fills. It must come before any of them is written.
/// GLSL: `SetMeshOutputsEXT`.
pub inline fn setMeshOutputs(vertex_count: u32, primitive_count: u32) void {
    emit(.set_mesh_outputs, void, .{ vertex_count, primitive_count });
}

/// Ends a task shader, and starts this many mesh workgroups. GLSL: `EmitMeshTasksEXT`.
pub inline fn emitMeshTasks(x: u32, y: u32, z: u32) noreturn {
    emit(.emit_mesh_tasks, noreturn, .{ x, y, z });
}

/// A value that the host may replace when it makes the pipeline. A vector's lanes take consecutive ids.
pub inline fn specConst(comptime T: type, comptime default_value: T, comptime spec_id: u32) T {
    switch (@typeInfo(T)) {
        .bool, .int, .float => return emit(.specialization, T, .{ default_value, spec_id, "" }),
        .vector => |vector| {
            var lanes: T = undefined;
            inline for (0..vector.len) |lane| lanes[lane] = specConst(vector.child, default_value[lane], spec_id + lane);
            return lanes;
        },
        else => @compileError("a specialization constant is a bool, a number or a vector, not " ++ @typeName(T)),
    }
}
