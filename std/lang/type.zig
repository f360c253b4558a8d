//! What `@typeInfo` returns, and what the builtins that build types take.

const lang = @import("../lang.zig");

const Names = []const [:0]const u8;

fn unerase(comptime T: type, comptime erased: ?*const anyopaque) ?T {
    const pointer: *const T = @ptrCast(@alignCast(erased orelse return null));
    return pointer.*;
}

pub const Type = union(enum) {
    type,
    void,
    bool,
    noreturn,
    int: Int,
    float: Float,
    pointer: Pointer,
    array: Array,
    @"struct": Struct,
    comptime_float,
    comptime_int,
    undefined,
    null,
    optional: Optional,
    error_union: ErrorUnion,
    error_set: ErrorSet,
    @"enum": Enum,
    @"union": Union,
    @"fn": Fn,
    @"opaque": Opaque,
    frame: Frame,
    @"anyframe": AnyFrame,
    vector: Vector,
    enum_literal,
    spirv: Spirv,

    pub const Int = struct { signedness: lang.Signedness, bits: u16 };
    pub const Float = struct { bits: u16 };
    pub const Optional = struct { child: type };
    pub const ErrorUnion = struct { error_set: type, payload: type };
    pub const ErrorSet = struct { error_names: ?Names };
    pub const Opaque = struct { decl_names: Names };
    pub const Frame = struct { function: *const anyopaque };
    pub const AnyFrame = struct { child: ?type };
    pub const Vector = struct { len: comptime_int, child: type };
    pub const ContainerLayout = enum(u2) { auto, @"extern", @"packed" };

    pub const Pointer = struct {
        size: Size,
        attrs: Attributes,
        child: type,
        sentinel_ptr: ?*const anyopaque,

        pub const Size = enum(u2) { one, many, slice, c };
        pub const Attributes = struct {
            @"const": bool = false,
            @"volatile": bool = false,
            @"allowzero": bool = false,
            @"addrspace": ?lang.AddressSpace = null,
            @"align": ?usize = null,
        };

        pub inline fn sentinel(comptime info: Pointer) ?info.child {
            return comptime unerase(info.child, info.sentinel_ptr);
        }
    };

    pub const Array = struct {
        len: comptime_int,
        child: type,
        sentinel_ptr: ?*const anyopaque,

        pub inline fn sentinel(comptime info: Array) ?info.child {
            return comptime unerase(info.child, info.sentinel_ptr);
        }
    };

    pub const Struct = struct {
        is_tuple: bool,
        layout: ContainerLayout,
        backing_integer: ?type,
        field_names: Names,
        field_types: []const type,
        field_attrs: []const FieldAttributes,
        decl_names: Names,

        pub const FieldAttributes = struct {
            @"comptime": bool = false,
            @"align": ?usize = null,
            default_value_ptr: ?*const anyopaque = null,

            pub inline fn defaultValue(comptime attrs: FieldAttributes, comptime FieldType: type) ?FieldType {
                return comptime unerase(FieldType, attrs.default_value_ptr);
            }
        };
    };

    pub const Enum = struct {
        tag_type: type,
        mode: Mode,
        field_names: Names,
        field_values: []const comptime_int,
        decl_names: Names,

        pub const Mode = enum { exhaustive, nonexhaustive };
    };

    pub const Union = struct {
        layout: ContainerLayout,
        tag_type: ?type,
        backing_integer: ?type,
        field_names: Names,
        field_types: []const type,
        field_attrs: []const FieldAttributes,
        decl_names: Names,

        pub const FieldAttributes = struct { @"align": ?usize = null };
    };

    pub const Fn = struct {
        attrs: Attributes,
        is_generic: bool,
        return_type: ?type,
        param_types: []const ?type,
        param_attrs: []const ParamAttributes,

        pub const ParamAttributes = struct { @"noalias": bool = false };
        pub const Attributes = struct { @"callconv": lang.CallingConvention = .auto, varargs: bool = false };
    };

    pub const Spirv = @import("spirv_type.zig").Spirv;
};
