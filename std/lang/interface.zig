//! The part of `std.lang` that nearly every shader uses. The compiler reads it directly, so it is kept small.

pub const ReduceOp = enum { And, Or, Xor, Min, Max, Add, Mul };
pub const GlobalLinkage = enum(u1) { strong, weak };
pub const SymbolVisibility = enum(u2) { default, hidden, protected };

pub const AddressSpace = enum(u5) {
    generic,
    global = 5,
    constant,
    shared = 8,
    local,
    private,
    input,
    output,
    uniform,
    push_constant,
    storage_buffer,
    physical_storage_buffer,
    // Zig lacks the rest.
    task_payload,
    ray_payload,
    incoming_ray_payload,
    hit_attribute,
    callable_data,
    incoming_callable_data,
    shader_record,
};

pub const CallingConvention = union(enum(u8)) {
    auto,
    async,
    naked,
    @"inline",
    spirv_device,
    spirv_vertex,
    spirv_kernel: SpirvKernelOptions,
    spirv_fragment: SpirvFragmentOptions,
    spirv_task: SpirvKernelOptions,
    spirv_mesh: SpirvMeshOptions,
    // Zig lacks the rest.
    spirv_tessellation_control: SpirvPatchOptions,
    spirv_tessellation_evaluation: SpirvTessellationOptions,
    spirv_geometry: SpirvGeometryOptions,
    spirv_ray_generation,
    spirv_intersection,
    spirv_any_hit,
    spirv_closest_hit,
    spirv_miss,
    spirv_callable,

    pub const Tag = @typeInfo(CallingConvention).@"union".tag_type.?;
    pub const c: CallingConvention = .spirv_device;
    pub const kernel: CallingConvention = .{ .spirv_kernel = .{ .x = 1, .y = 1, .z = 1 } };
    pub const SpirvKernelOptions = struct { x: u32, y: u32, z: u32 };
    pub const SpirvFragmentOptions = struct {
        pixel_centered_integer: bool = false,
        depth_assumption: DepthAssumption = .none,
        early_fragment_tests: bool = false,

        pub const DepthAssumption = enum(u2) { none, greater, less, unchanged };
    };
    pub const SpirvMeshOptions = struct {
        stage_output: StageOutput = .output_triangles,
        max_primitives: u32 = 1,
        max_vertices: u32 = 3,
        x: u32 = 1,
        y: u32 = 1,
        z: u32 = 1,

        pub const StageOutput = enum(u2) { output_points, output_lines, output_triangles };
    };
    pub const SpirvPatchOptions = struct { vertices: u32 };
    pub const SpirvTessellationOptions = struct {
        domain: Domain = .triangles,
        spacing: Spacing = .equal,
        order: Order = .ccw,
        point_mode: bool = false,

        pub const Domain = enum { triangles, quads, isolines };
        pub const Spacing = enum { equal, fractional_even, fractional_odd };
        pub const Order = enum { ccw, cw };
    };
    pub const SpirvGeometryOptions = struct {
        input: Input = .triangles,
        output: Output = .triangle_strip,
        max_vertices: u32,
        invocations: u32 = 1,

        pub const Input = enum { points, lines, lines_adjacency, triangles, triangles_adjacency };
        pub const Output = enum { points, line_strip, triangle_strip };
    };

    pub fn eql(a: CallingConvention, b: CallingConvention) bool {
        return @import("../meta.zig").eql(a, b);
    }

    // Older Zig.
    pub const Kernel = kernel;
    pub const Vertex: CallingConvention = .spirv_vertex;
    pub const Fragment = @"bare spirv_fragment";
    const @"bare spirv_kernel" = kernel;
    const @"bare spirv_fragment": CallingConvention = .{ .spirv_fragment = .{} };
};

pub const ExternOptions = struct {
    name: []const u8,
    library_name: ?[]const u8 = null,
    linkage: GlobalLinkage = .strong,
    visibility: SymbolVisibility = .default,
    is_thread_local: bool = false,
    is_dll_import: bool = false,
    relocation: Relocation = .any,
    decoration: ?Decoration = null,

    pub const Relocation = enum(u1) { any, pcrel };
    pub const Decoration = union(enum) {
        location: u32,
        flat: u32,
        descriptor: Descriptor,

        pub const Descriptor = struct { set: u32, binding: u32 };
    };
};
