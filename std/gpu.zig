//! `std.gpu` as Zig 0.14 to 0.16 had it, so that shaders written for those build unchanged. Use `std.spirv`.

const spirv = @import("spirv.zig");

pub const position_in = spirv.position_in;
pub const position_out = spirv.position_out;
pub const point_size_in = spirv.point_size_in;
pub const point_size_out = spirv.point_size_out;
pub extern const invocation_id: u32 addrspace(.input);
pub extern const frag_coord: @Vector(4, f32) addrspace(.input);
pub extern const point_coord: @Vector(2, f32) addrspace(.input);
pub extern var frag_depth: f32 addrspace(.output);
pub extern const num_workgroups: @Vector(3, u32) addrspace(.input);
pub extern const workgroup_size: @Vector(3, u32) addrspace(.input);
pub extern const workgroup_id: @Vector(3, u32) addrspace(.input);
pub extern const local_invocation_id: @Vector(3, u32) addrspace(.input);
pub extern const global_invocation_id: @Vector(3, u32) addrspace(.input);
pub extern const vertex_index: u32 addrspace(.input);
pub extern const instance_index: u32 addrspace(.input);

inline fn decorate(comptime variable: anytype, comptime decoration: []const u8, comptime argument: anytype) void {
    asm volatile ("OpDecorate %variable " ++ decoration ++ " $argument"
        :
        : [variable] "" (variable),
          [argument] "c" (argument),
    );
}

pub inline fn location(comptime ptr: anytype, comptime loc: u32) void {
    decorate(ptr, "Location", loc);
}

pub inline fn binding(comptime ptr: anytype, comptime set: u32, comptime bind: u32) void {
    decorate(ptr, "DescriptorSet", set);
    decorate(ptr, "Binding", bind);
}

pub inline fn globalInvocationId(comptime ptr: *addrspace(.input) const @Vector(3, u32)) void {
    decorate(ptr, "BuiltIn", .GlobalInvocationId);
}

pub inline fn localInvocationId(comptime ptr: *addrspace(.input) const @Vector(3, u32)) void {
    decorate(ptr, "BuiltIn", .LocalInvocationId);
}

pub inline fn position(comptime ptr: *addrspace(.output) @Vector(4, f32)) void {
    decorate(ptr, "BuiltIn", .Position);
}

pub inline fn vertexIndex(comptime ptr: *addrspace(.input) const u32) void {
    decorate(ptr, "BuiltIn", .VertexIndex);
}

pub inline fn instanceIndex(comptime ptr: *addrspace(.input) const u32) void {
    decorate(ptr, "BuiltIn", .InstanceIndex);
}

pub inline fn fragmentCoord(comptime ptr: *addrspace(.input) const @Vector(4, f32)) void {
    decorate(ptr, "BuiltIn", .FragCoord);
}

pub inline fn fragmentDepth(comptime ptr: *addrspace(.output) f32) void {
    decorate(ptr, "BuiltIn", .FragDepth);
}

pub const Origin = enum(u32) { upper_left = 7, lower_left = 8 };
pub const DepthMode = enum(u32) { replacing = 12, greater = 14, less = 15, unchanged = 16 };

pub const ExecutionMode = union(Tag) {
    origin_upper_left,
    origin_lower_left,
    depth_replacing,
    depth_greater,
    depth_less,
    depth_unchanged,
    local_size: LocalSize,

    pub const LocalSize = struct { x: u32, y: u32, z: u32 };
    pub const Tag = enum(u32) {
        origin_upper_left = 7,
        origin_lower_left = 8,
        depth_replacing = 12,
        depth_greater = 14,
        depth_less = 15,
        depth_unchanged = 16,
        local_size = 17,
    };
};

inline fn setMode(comptime entry_point: anytype, comptime mode: []const u8, comptime size: @Vector(3, u32)) void {
    asm volatile ("OpExecutionMode %entry " ++ mode
        :
        : [entry] "" (entry_point),
          [x] "c" (size[0]),
          [y] "c" (size[1]),
          [z] "c" (size[2]),
    );
}

pub inline fn executionMode(comptime entry_point: anytype, comptime mode: ExecutionMode) void {
    setMode(entry_point, switch (mode) {
        .origin_upper_left => "OriginUpperLeft",
        .origin_lower_left => "OriginLowerLeft",
        .depth_replacing => "DepthReplacing",
        .depth_greater => "DepthGreater",
        .depth_less => "DepthLess",
        .depth_unchanged => "DepthUnchanged",
        .local_size => |size| return workgroupSize(entry_point, .{ size.x, size.y, size.z }),
    }, @splat(0));
}

pub inline fn fragmentOrigin(comptime entry_point: anytype, comptime origin: Origin) void {
    executionMode(entry_point, @as(ExecutionMode.Tag, @fromBackingInt(@backingInt(origin))));
}

pub inline fn depthMode(comptime entry_point: anytype, comptime mode: DepthMode) void {
    executionMode(entry_point, @as(ExecutionMode.Tag, @fromBackingInt(@backingInt(mode))));
}

pub inline fn workgroupSize(comptime entry_point: anytype, comptime size: @Vector(3, u32)) void {
    setMode(entry_point, "LocalSize $x $y $z", size);
}

pub inline fn workgroupSizeHint(comptime entry_point: anytype, comptime size: @Vector(3, u32)) void {
    setMode(entry_point, "LocalSizeHint $x $y $z", size);
}
