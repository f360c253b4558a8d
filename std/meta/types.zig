//! Questions about types, and types made from types.

const Type = @import("std").lang.Type;
const math = @import("../math.zig");

pub fn Child(comptime T: type) type {
    return switch (@typeInfo(T)) {
        inline .array, .vector, .pointer, .optional => |info| info.child,
        else => @compileError("'" ++ @typeName(T) ++ "' has no child type"),
    };
}

/// The type that indexing a `T` gives.
pub fn Elem(comptime T: type) type {
    return switch (@typeInfo(T)) {
        .optional => |info| Elem(info.child),
        .pointer => |info| if (info.size == .one) Child(info.child) else info.child,
        else => Child(T),
    };
}

pub inline fn sentinel(comptime T: type) ?Elem(T) {
    return switch (@typeInfo(T)) {
        .array => |info| info.sentinel(),
        .pointer => |info| if (info.size == .one) @typeInfo(info.child).array.sentinel() else info.sentinel(),
        else => @compileError("'" ++ @typeName(T) ++ "' cannot have a sentinel"),
    };
}

/// For a pointer, the alignment of what it points to.
pub fn alignment(comptime T: type) comptime_int {
    return switch (@typeInfo(T)) {
        .pointer => |info| info.attrs.@"align" orelse @alignOf(info.child),
        .optional => |info| if (@typeInfo(info.child) == .pointer) alignment(info.child) else @alignOf(T),
        else => @alignOf(T),
    };
}

pub fn containerLayout(comptime T: type) Type.ContainerLayout {
    return switch (@typeInfo(T)) {
        inline .@"struct", .@"union" => |info| info.layout,
        else => @compileError("'" ++ @typeName(T) ++ "' is not a struct or a union"),
    };
}

pub fn declarations(comptime T: type) []const [:0]const u8 {
    return switch (@typeInfo(T)) {
        inline .@"struct", .@"union", .@"enum", .@"opaque" => |info| info.decl_names,
        else => @compileError("'" ++ @typeName(T) ++ "' is not a container"),
    };
}

pub fn fieldNames(comptime T: type) []const [:0]const u8 {
    return switch (@typeInfo(T)) {
        inline .@"struct", .@"union", .@"enum" => |info| info.field_names,
        .error_set => |info| info.error_names.?,
        else => @compileError("'" ++ @typeName(T) ++ "' has no fields"),
    };
}

pub fn fieldTypes(comptime T: type) []const type {
    return switch (@typeInfo(T)) {
        inline .@"struct", .@"union" => |info| info.field_types,
        else => @compileError("'" ++ @typeName(T) ++ "' is not a struct or a union"),
    };
}

pub fn fieldIndex(comptime T: type, comptime name: []const u8) ?comptime_int {
    for (fieldNames(T), 0..) |other, index| if (@import("../mem/compare.zig").eql(u8, other, name)) return index;
    return null;
}

/// An enum with a value for each field. For a union whose tags count from zero, that is its tag type.
pub fn FieldEnum(comptime T: type) type {
    if (@typeInfo(T) == .@"union") if (@typeInfo(T).@"union".tag_type) |Existing| {
        for (@typeInfo(Existing).@"enum".field_values, 0..) |value, index| {
            if (value != index) break;
        } else return Existing;
    };
    return EnumOf(fieldNames(T));
}

pub fn DeclEnum(comptime T: type) type {
    return EnumOf(declarations(T));
}

fn EnumOf(comptime names: []const [:0]const u8) type {
    if (names.len == 0) return enum {};
    const Int = math.IntFittingRange(0, names.len - 1);
    var values: [names.len]Int = undefined;
    for (&values, 0..) |*value, index| value.* = index;
    return @Enum(Int, .exhaustive, names, &values);
}

/// The integer type of an enum, or the tag type of a union.
pub fn Tag(comptime T: type) type {
    return switch (@typeInfo(T)) {
        .@"enum" => |info| info.tag_type,
        .@"union" => |info| info.tag_type orelse @compileError("'" ++ @typeName(T) ++ "' has no tag"),
        else => @compileError("'" ++ @typeName(T) ++ "' is not an enum or a union"),
    };
}

pub fn BackingInt(comptime T: type) type {
    return switch (@typeInfo(T)) {
        .@"struct" => |info| info.backing_integer.?,
        .@"union" => |info| info.backing_integer orelse Tag(Tag(T)),
        else => Tag(T),
    };
}

pub fn Float(comptime bit_count: u8) type {
    for ([_]type{ f16, f32, f64, f80, f128 }) |T| if (@bitSizeOf(T) == bit_count) return T;
    @compileError("a float has 16, 32, 64, 80 or 128 bits");
}

/// The tuple that `@call` takes for a function.
pub fn ArgsTuple(comptime Function: type) type {
    const parameters = @typeInfo(Function).@"fn".param_types;
    var types: [parameters.len]type = undefined;
    for (&types, parameters) |*T, parameter| T.* = parameter orelse @compileError("a generic function has no tuple of arguments");
    return @Tuple(&types);
}

pub inline fn hasFn(comptime T: type, comptime name: []const u8) bool {
    return switch (@typeInfo(T)) {
        .@"struct", .@"union", .@"enum", .@"opaque" => @hasDecl(T, name) and @typeInfo(@TypeOf(@field(T, name))) == .@"fn",
        else => false,
    };
}

/// Like `hasFn`, but looks through a single-item pointer.
pub inline fn hasMethod(comptime T: type, comptime name: []const u8) bool {
    return hasFn(if (@typeInfo(T) == .pointer and @typeInfo(T).pointer.size == .one) Child(T) else T, name);
}
