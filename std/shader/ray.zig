//! Ray tracing: acceleration structures, and the six stages of a ray pipeline.

const intrinsic = @import("../intrinsic.zig");
const interface = @import("interface.zig");
const Convention = @import("std").lang.CallingConvention;
const Vec3 = @Vector(3, f32);

/// The calling convention of the shader that starts rays. GLSL: the `main` of a `.rgen` file.
pub const generation: Convention = .spirv_ray_generation;
/// The calling convention of a shader that finds the hits inside a box. GLSL: the `main` of a `.rint` file.
pub const intersection: Convention = .spirv_intersection;
/// The calling convention of a shader that judges each hit that is not opaque. GLSL: the `main` of a `.rahit` file.
pub const any_hit: Convention = .spirv_any_hit;
/// The calling convention of a shader for a ray's closest hit. GLSL: the `main` of a `.rchit` file.
pub const closest_hit: Convention = .spirv_closest_hit;
/// The calling convention of a shader for a ray that hits nothing. GLSL: the `main` of a `.rmiss` file.
pub const miss: Convention = .spirv_miss;
/// The calling convention of a shader that `call` runs. GLSL: the `main` of a `.rcall` file.
pub const callable: Convention = .spirv_callable;

pub const Query = @import("ray_query.zig").Query;
/// The top three rows of an affine transform. GLSL: `mat4x3`.
pub const Transform = @import("matrix.zig").Mat(4, 3);

/// How a ray treats what it meets. GLSL: `gl_RayFlagsOpaqueEXT` and its like.
pub const Flags = packed struct(u32) {
    force_opaque: bool = false,
    force_non_opaque: bool = false,
    terminate_on_first_hit: bool = false,
    skip_closest_hit: bool = false,
    cull_back_facing: bool = false,
    cull_front_facing: bool = false,
    cull_opaque: bool = false,
    cull_non_opaque: bool = false,
    _: u24 = 0,
};

/// What to trace or to query. GLSL: the arguments of `traceRayEXT`.
pub const Ray = struct {
    origin: Vec3,
    direction: Vec3,
    /// The range of hits, in lengths of `direction`.
    min: f32 = 0,
    max: f32 = 0x1.fffffep127,
    flags: Flags = .{},
    /// The ray meets the instances whose masks share a bit with this.
    mask: u8 = 0xff,
    /// A trace's hit group is this, plus the instance's offset, plus `hit_stride` for each geometry before the one hit.
    hit_offset: u32 = 0,
    hit_stride: u32 = 1,
    /// Which miss shader a trace runs.
    miss: u32 = 0,
};

/// A top-level acceleration structure. GLSL: `accelerationStructureEXT`.
pub const Scene = struct {
    handle: *addrspace(.constant) const intrinsic.Opaque(.acceleration_structure, {}),

    /// Runs the ray's shaders, which change what `data` points to. Their `payload` must have its type.
    /// GLSL: `traceRayEXT`.
    pub inline fn trace(self: Scene, ray: Ray, data: anytype) void {
        const sent = @extern(*addrspace(.ray_payload) Pointee(@TypeOf(data)), .{ .name = "payload" });
        sent.* = data.*;
        const flags, const mask = .{ @backingInt(ray.flags), @as(u32, ray.mask) };
        intrinsic.emit(.trace_ray, void, .{ self.handle.*, flags, mask, ray.hit_offset, ray.hit_stride, ray.miss, ray.origin, ray.min, ray.direction, ray.max, sent });
        data.* = sent.*;
    }

    /// Starts to follow a ray in this shader. It ends the query that this same call started before.
    /// GLSL: `rayQueryInitializeEXT`.
    pub inline fn query(self: Scene, ray: Ray) Query {
        const state = intrinsic.variable(Query.State);
        const flags, const mask = .{ @backingInt(ray.flags), @as(u32, ray.mask) };
        intrinsic.emit(.query_start, void, .{ state, self.handle.*, flags, mask, ray.origin, ray.min, ray.direction, ray.max });
        return .{ .state = state };
    }
};

/// Declares a top-level acceleration structure. GLSL: `uniform accelerationStructureEXT`.
pub inline fn scene(comptime name: []const u8, comptime at: interface.Binding) Scene {
    return .{ .handle = interface.descriptor(@FieldType(Scene, "handle"), name, at) };
}

/// In a hit shader or a miss shader, what `trace` was given. GLSL: `rayPayloadInEXT`.
pub inline fn payload(comptime T: type) *addrspace(.incoming_ray_payload) T {
    return @extern(*addrspace(.incoming_ray_payload) T, .{ .name = "incoming_payload" });
}

/// In a hit shader, what `report` was given. For a triangle it is a `Vec2`: the weights of its second and third
/// vertices. GLSL: `hitAttributeEXT`.
pub inline fn attributes(comptime T: type) T {
    return hitAttributes(T).*;
}

/// In an intersection shader, offers a hit at a distance. `kind` is the `hit_kind`. Returns whether it was accepted.
/// GLSL: `reportIntersectionEXT`.
pub inline fn report(distance: f32, kind: u7, values: anytype) bool {
    if (@TypeOf(values) != void) hitAttributes(@TypeOf(values)).* = values;
    return intrinsic.emit(.report_intersection, bool, .{ distance, @as(u32, kind) });
}

/// Ends an any-hit shader, and lets the ray go on as if it had met nothing. GLSL: `ignoreIntersectionEXT`.
pub inline fn ignore() noreturn {
    intrinsic.emit(.ignore_intersection, noreturn, .{});
}

/// Ends an any-hit shader, and makes this hit the closest. GLSL: `terminateRayEXT`.
pub inline fn terminate() noreturn {
    intrinsic.emit(.terminate_ray, noreturn, .{});
}

/// Runs a callable shader, which changes what `data` points to. Its `callableData` must have that type.
/// GLSL: `executeCallableEXT`.
pub inline fn call(index: u32, data: anytype) void {
    const sent = @extern(*addrspace(.callable_data) Pointee(@TypeOf(data)), .{ .name = "callable_data" });
    sent.* = data.*;
    intrinsic.emit(.execute_callable, void, .{ index, sent });
    data.* = sent.*;
}

/// In a callable shader, what `call` was given. GLSL: `callableDataInEXT`.
pub inline fn callableData(comptime T: type) *addrspace(.incoming_callable_data) T {
    return @extern(*addrspace(.incoming_callable_data) T, .{ .name = "incoming_callable_data" });
}

/// The data after this shader's handle in the binding table. GLSL: `layout(shaderRecordEXT) buffer`.
pub inline fn record(comptime T: type, comptime name: []const u8) *addrspace(.shader_record) const T {
    return @extern(*addrspace(.shader_record) const T, .{ .name = name });
}

/// This invocation's place in the launch. GLSL: `gl_LaunchIDEXT`.
pub extern const launch_id: @Vector(3, u32) addrspace(.input);
/// How many invocations the launch has. GLSL: `gl_LaunchSizeEXT`.
pub extern const launch_size: @Vector(3, u32) addrspace(.input);
/// Where the ray starts, in the space of the scene. GLSL: `gl_WorldRayOriginEXT`.
pub extern const world_ray_origin: Vec3 addrspace(.input);
/// Where the ray points, in the space of the scene. GLSL: `gl_WorldRayDirectionEXT`.
pub extern const world_ray_direction: Vec3 addrspace(.input);
/// Where the ray starts, in the space of the instance. GLSL: `gl_ObjectRayOriginEXT`.
pub extern const object_ray_origin: Vec3 addrspace(.input);
/// Where the ray points, in the space of the instance. GLSL: `gl_ObjectRayDirectionEXT`.
pub extern const object_ray_direction: Vec3 addrspace(.input);
/// The least distance at which a hit counts. GLSL: `gl_RayTminEXT`.
pub extern const ray_tmin: f32 addrspace(.input);
/// The greatest distance at which a hit counts. In a hit shader, that of the hit. GLSL: `gl_RayTmaxEXT` and
/// `gl_HitTEXT`.
pub extern const ray_tmax: f32 addrspace(.input);
/// The flags that the ray was traced with. GLSL: `gl_IncomingRayFlagsEXT`.
pub extern const incoming_ray_flags: Flags addrspace(.input);
/// The instance's place in the scene. GLSL: `gl_InstanceID`.
pub extern const instance_id: u32 addrspace(.input);
/// The number that the host gave the instance. GLSL: `gl_InstanceCustomIndexEXT`.
pub extern const instance_custom_index: u32 addrspace(.input);
/// The geometry's place in its bottom-level structure. GLSL: `gl_GeometryIndexEXT`.
pub extern const ray_geometry_index: u32 addrspace(.input);
/// What `report` was given. For a triangle, 0xfe on its front and 0xff on its back. GLSL: `gl_HitKindEXT`.
pub extern const hit_kind: u32 addrspace(.input);
/// The vertices of the triangle that was hit, in the space of the instance. GLSL: `gl_HitTriangleVertexPositionsEXT`.
pub extern const hit_triangle_vertex_positions: [3]Vec3 addrspace(.input);

/// The transform from the space of the instance to that of the scene. GLSL: `gl_ObjectToWorldEXT`.
pub inline fn objectToWorld() Transform {
    return .{ .columns = interface.builtInInput([4]Vec3, "object_to_world").* };
}

/// The transform from the space of the scene to that of the instance. GLSL: `gl_WorldToObjectEXT`.
pub inline fn worldToObject() Transform {
    return .{ .columns = interface.builtInInput([4]Vec3, "world_to_object").* };
}

inline fn hitAttributes(comptime T: type) *addrspace(.hit_attribute) T {
    return @extern(*addrspace(.hit_attribute) T, .{ .name = "attributes" });
}

fn Pointee(comptime Pointer: type) type {
    const info = @typeInfo(Pointer);
    if (info != .pointer or info.pointer.size != .one or info.pointer.attrs.@"const") {
        @compileError("expected a pointer to a variable, but this is '" ++ @typeName(Pointer) ++ "'");
    }
    return info.pointer.child;
}
