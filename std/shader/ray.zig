//! Ray tracing: acceleration structures, and the six stages of a ray pipeline.

const intrinsic = @import("../intrinsic.zig");
const interface = @import("interface.zig");
const Convention = @import("std").lang.CallingConvention;
const Vec3 = @Vector(3, f32);

pub const generation: Convention = .spirv_ray_generation;
pub const intersection: Convention = .spirv_intersection;
pub const any_hit: Convention = .spirv_any_hit;
pub const closest_hit: Convention = .spirv_closest_hit;
pub const miss: Convention = .spirv_miss;
pub const callable: Convention = .spirv_callable;

pub const Query = @import("ray_query.zig").Query;
/// The top three rows of an affine transform.
pub const Transform = @import("matrix.zig").Mat(4, 3);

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

/// A top-level acceleration structure.
pub const Scene = struct {
    handle: *addrspace(.constant) const intrinsic.Opaque(.acceleration_structure, {}),

    /// Runs the ray's shaders, which change what `data` points to. Their `payload` must have its type.
    pub inline fn trace(self: Scene, ray: Ray, data: anytype) void {
        const sent = @extern(*addrspace(.ray_payload) Pointee(@TypeOf(data)), .{ .name = "payload" });
        sent.* = data.*;
        const flags, const mask = .{ @backingInt(ray.flags), @as(u32, ray.mask) };
        intrinsic.emit(.trace_ray, void, .{ self.handle.*, flags, mask, ray.hit_offset, ray.hit_stride, ray.miss, ray.origin, ray.min, ray.direction, ray.max, sent });
        data.* = sent.*;
    }

    /// Starts to follow a ray in this shader. It ends the query that this same call started before.
    pub inline fn query(self: Scene, ray: Ray) Query {
        const state = intrinsic.variable(Query.State);
        const flags, const mask = .{ @backingInt(ray.flags), @as(u32, ray.mask) };
        intrinsic.emit(.query_start, void, .{ state, self.handle.*, flags, mask, ray.origin, ray.min, ray.direction, ray.max });
        return .{ .state = state };
    }
};

pub inline fn scene(comptime name: []const u8, comptime at: interface.Binding) Scene {
    return .{ .handle = interface.descriptor(@FieldType(Scene, "handle"), name, at) };
}

/// In a hit shader or a miss shader, what `trace` was given.
pub inline fn payload(comptime T: type) *addrspace(.incoming_ray_payload) T {
    return @extern(*addrspace(.incoming_ray_payload) T, .{ .name = "incoming_payload" });
}

/// In a hit shader, what `report` was given. For a triangle it is a `Vec2`: the weights of its second and third vertices.
pub inline fn attributes(comptime T: type) T {
    return hitAttributes(T).*;
}

/// In an intersection shader, offers a hit at a distance. `kind` is the `hit_kind`. Returns whether it was accepted.
pub inline fn report(distance: f32, kind: u7, values: anytype) bool {
    if (@TypeOf(values) != void) hitAttributes(@TypeOf(values)).* = values;
    return intrinsic.emit(.report_intersection, bool, .{ distance, @as(u32, kind) });
}

/// Ends an any-hit shader, and lets the ray go on as if it had met nothing.
pub inline fn ignore() noreturn {
    intrinsic.emit(.ignore_intersection, noreturn, .{});
}

/// Ends an any-hit shader, and makes this hit the closest.
pub inline fn terminate() noreturn {
    intrinsic.emit(.terminate_ray, noreturn, .{});
}

/// Runs a callable shader, which changes what `data` points to. Its `callableData` must have that type.
pub inline fn call(index: u32, data: anytype) void {
    const sent = @extern(*addrspace(.callable_data) Pointee(@TypeOf(data)), .{ .name = "callable_data" });
    sent.* = data.*;
    intrinsic.emit(.execute_callable, void, .{ index, sent });
    data.* = sent.*;
}

pub inline fn callableData(comptime T: type) *addrspace(.incoming_callable_data) T {
    return @extern(*addrspace(.incoming_callable_data) T, .{ .name = "incoming_callable_data" });
}

/// The data after this shader's handle in the binding table.
pub inline fn record(comptime T: type, comptime name: []const u8) *addrspace(.shader_record) const T {
    return @extern(*addrspace(.shader_record) const T, .{ .name = name });
}

pub extern const launch_id: @Vector(3, u32) addrspace(.input);
pub extern const launch_size: @Vector(3, u32) addrspace(.input);
pub extern const world_ray_origin: Vec3 addrspace(.input);
pub extern const world_ray_direction: Vec3 addrspace(.input);
pub extern const object_ray_origin: Vec3 addrspace(.input);
pub extern const object_ray_direction: Vec3 addrspace(.input);
pub extern const ray_tmin: f32 addrspace(.input);
/// In a hit shader, the distance of the hit.
pub extern const ray_tmax: f32 addrspace(.input);
pub extern const incoming_ray_flags: Flags addrspace(.input);
pub extern const instance_id: u32 addrspace(.input);
pub extern const instance_custom_index: u32 addrspace(.input);
pub extern const ray_geometry_index: u32 addrspace(.input);
/// For a triangle, 0xfe on its front and 0xff on its back.
pub extern const hit_kind: u32 addrspace(.input);
pub extern const hit_triangle_vertex_positions: [3]Vec3 addrspace(.input);

pub inline fn objectToWorld() Transform {
    return .{ .columns = interface.builtInInput([4]Vec3, "object_to_world").* };
}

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
