//! A SPIR-V module and its interface, as `zspv reflect --zig` wrote them.

/// Changes only when a declaration is removed or changes its meaning.
pub const format_version = 1;

pub const EntryPoint = struct {
    name: [:0]const u8,
    stage: Stage,
    /// With each specialization constant at its default.
    workgroup_size: ?[3]u32 = null,
    /// For each axis, the specialization constant that replaces it.
    workgroup_size_ids: [3]?u32 = @splat(null),
    /// The fields of `resources` that its code uses.
    resources: []const [:0]const u8 = &.{},
    /// The field of `push_constants` that its code uses.
    push_constants: ?[:0]const u8 = null,
    /// A vertex shader's inputs, one for each column of a matrix or item of an array.
    attributes: []const Attribute = &.{},
};

/// `VkShaderStageFlagBits`
pub const Stage = enum(u32) {
    /// An OpenCL kernel, or a stage that zspv does not know.
    other = 0,
    vertex = 0x1,
    tessellation_control = 0x2,
    tessellation_evaluation = 0x4,
    geometry = 0x8,
    fragment = 0x10,
    compute = 0x20,
    task = 0x40,
    mesh = 0x80,
    ray_generation = 0x100,
    any_hit = 0x200,
    closest_hit = 0x400,
    miss = 0x800,
    intersection = 0x1000,
    callable = 0x2000,
};

pub const Attribute = struct {
    name: [:0]const u8,
    location: u32,
    /// The `VkFormat` that has the shader's own lanes.
    format: u32,
    /// The bytes of those lanes.
    size: u32,
};

pub const Resource = struct {
    set: u32,
    binding: u32,
    descriptor_type: DescriptorType,
    /// Null if the host decides.
    count: ?u32,
    read_only: bool,
};

/// `VkDescriptorType`
pub const DescriptorType = enum(u32) {
    sampler = 0,
    combined_image_sampler = 1,
    sampled_image = 2,
    storage_image = 3,
    uniform_texel_buffer = 4,
    storage_texel_buffer = 5,
    uniform_buffer = 6,
    storage_buffer = 7,
    input_attachment = 10,
    acceleration_structure_khr = 1000150000,
};

pub fn SpecializationConstant(comptime T: type) type {
    return struct { id: u32, default: T };
}

/// The items of a buffer whose struct ends in a runtime array, which is a field of length 0.
pub fn Item(comptime Block: type) type {
    const fields = @typeInfo(Block).@"struct".field_types;
    return @typeInfo(fields[fields.len - 1]).array.child;
}

/// An item of an array whose stride is larger than the item.
pub fn Padded(comptime T: type, comptime stride: usize) type {
    return extern struct { value: T, padding: [stride - @sizeOf(T)]u8 = @splat(0) };
}

fn expectOffset(comptime T: type, comptime field: []const u8, comptime offset: usize) void {
    if (@offsetOf(T, field) != offset) @compileError("this target puts '" ++ field ++ "' elsewhere than the module does");
}

fn expectSize(comptime T: type, comptime size: usize) void {
    if (@sizeOf(T) != size) @compileError("this target gives '" ++ @typeName(T) ++ "' another size than the module does");
}
