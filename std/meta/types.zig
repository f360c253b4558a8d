//! Questions about types, and types made from types.

const Type = @import("std").lang.Type;
const math = @import("../math.zig");

const Names = []const [:0]const u8;

/// Whether `@typeInfo` has a field of this name for the kind of type that `T` is.
inline fn describes(comptime T: type, comptime name: []const u8) bool {
    const Description = @FieldType(Type, @tagName(@typeInfo(T)));
    return Description != void and @hasField(Description, name);
}

/// That field. Kinds of type that have a property in common give it the same name, so no caller lists kinds.
inline fn property(comptime Result: type, comptime T: type, comptime name: []const u8, comptime if_absent: []const u8) Result {
    if (!describes(T, name)) refuse(T, if_absent);
    return @field(@field(@typeInfo(T), @tagName(@typeInfo(T))), name);
}

inline fn refuse(comptime T: type, comptime reason: []const u8) noreturn {
    @compileError("'" ++ @typeName(T) ++ "' " ++ reason);
}

/// What a single-item pointer points to, and any other type itself.
fn Dereferenced(comptime T: type) type {
    const info = @typeInfo(T);
    return if (info == .pointer and info.pointer.size == .one) info.pointer.child else T;
}

pub fn Child(comptime T: type) type {
    return property(type, T, "child", "has no child type");
}

/// The type that indexing a `T` gives.
pub fn Elem(comptime T: type) type {
    return if (@typeInfo(T) == .optional) Elem(Child(T)) else Child(Dereferenced(T));
}

pub inline fn sentinel(comptime T: type) ?Elem(T) {
    const Sequence = Dereferenced(T);
    const address = comptime property(?*const anyopaque, Sequence, "sentinel_ptr", "cannot have a sentinel");
    const terminator: *align(1) const Elem(T) = @ptrCast(address orelse return null);
    return terminator.*;
}

/// For a pointer, even an optional one, the alignment of what it points to.
pub fn alignment(comptime T: type) comptime_int {
    const present = @typeInfo(if (@typeInfo(T) == .optional) Child(T) else T);
    if (present != .pointer) return @alignOf(T);
    return present.pointer.attrs.@"align" orelse @alignOf(present.pointer.child);
}

pub fn containerLayout(comptime T: type) Type.ContainerLayout {
    return property(Type.ContainerLayout, T, "layout", "is not a struct or a union");
}

pub fn declarations(comptime T: type) Names {
    return property(Names, T, "decl_names", "is not a container");
}

pub fn fieldNames(comptime T: type) Names {
    if (@typeInfo(T) == .error_set) return @typeInfo(T).error_set.error_names.?;
    return property(Names, T, "field_names", "has no fields");
}

pub fn fieldTypes(comptime T: type) []const type {
    return property([]const type, T, "field_types", "is not a struct or a union");
}

pub fn fieldIndex(comptime T: type, comptime name: []const u8) ?comptime_int {
    const eql = @import("../mem/compare.zig").eql;
    for (0.., fieldNames(T)) |index, candidate| if (eql(u8, candidate, name)) return index;
    return null;
}

/// An enum with a value for each field. For a union whose tags count from zero, that is its tag type.
pub fn FieldEnum(comptime T: type) type {
    const is_tagged = @typeInfo(T) == .@"union" and @typeInfo(T).@"union".tag_type != null;
    return if (is_tagged and countsFromZero(Tag(T))) Tag(T) else Numbered(fieldNames(T));
}

pub fn DeclEnum(comptime T: type) type {
    return Numbered(declarations(T));
}

fn countsFromZero(comptime E: type) bool {
    for (0.., @typeInfo(E).@"enum".field_values) |position, integer| if (integer != position) return false;
    return true;
}

/// The narrowest enum that gives each name its position.
fn Numbered(comptime names: Names) type {
    if (names.len == 0) return enum {};
    const Position = math.IntFittingRange(0, names.len - 1);
    var positions: [names.len]Position = undefined;
    for (0..names.len) |position| positions[position] = position;
    return @Enum(Position, .exhaustive, names, &positions);
}

/// The integer type of an enum, or the tag type of a union.
pub fn Tag(comptime T: type) type {
    return property(?type, T, "tag_type", "is not an enum or a union") orelse refuse(T, "has no tag");
}

/// The type that `@backingInt` gives for a `T`.
pub fn BackingInt(comptime T: type) type {
    if (@typeInfo(T) == .@"enum") return Tag(T);
    return property(?type, T, "backing_integer", "has no backing integer") orelse Tag(Tag(T));
}

pub fn Float(comptime bit_count: u8) type {
    for ([_]type{ f16, f32, f64, f80, f128 }) |T| if (@bitSizeOf(T) == bit_count) return T;
    @compileError("a float has 16, 32, 64, 80 or 128 bits");
}

/// The tuple that `@call` takes for a function.
pub fn ArgsTuple(comptime Function: type) type {
    var known: []const type = &.{};
    for (property([]const ?type, Function, "param_types", "is not a function")) |parameter| {
        known = known ++ [1]type{parameter orelse @compileError("a generic function has no tuple of arguments")};
    }
    return @Tuple(known);
}

/// False for a type that cannot have declarations.
pub inline fn hasFn(comptime T: type, comptime name: []const u8) bool {
    if (!describes(T, "decl_names") or !@hasDecl(T, name)) return false;
    const Declared = @TypeOf(@field(T, name));
    return @typeInfo(Declared) == .@"fn";
}

/// Like `hasFn`, but looks through a single-item pointer.
pub inline fn hasMethod(comptime T: type, comptime name: []const u8) bool {
    return hasFn(Dereferenced(T), name);
}
