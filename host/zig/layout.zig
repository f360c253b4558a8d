//! Whether a type of the host's is the one that a shader has.
//!
//! A module knows only numbers, arrays and structs, and `zspv reflect --zig` declares them anew. So types are compared
//! by their structure: the host can pass the very struct that it shares with the shader's source.

const std = @import("std");

pub const RuntimeArray = struct { Item: type, offset: usize };

/// The last field of a struct, if it is an array of length 0.
pub fn runtimeArray(comptime T: type) ?RuntimeArray {
    if (@typeInfo(T) != .@"struct") return null;
    const names = @typeInfo(T).@"struct".field_names;
    if (names.len == 0) return null;
    return switch (@typeInfo(@FieldType(T, names[names.len - 1]))) {
        .array => |array| if (array.len == 0) .{ .Item = array.child, .offset = @offsetOf(T, names[names.len - 1]) } else null,
        else => null,
    };
}

/// Stops the compilation unless a `Buffer(Given)` can be the shader's buffer of the struct `Block`.
pub fn checkBuffer(comptime Given: type, comptime Block: type, comptime name: []const u8) void {
    @setEvalBranchQuota(1_000_000);
    if (matches(Given, Block)) return;
    const array = runtimeArray(Block) orelse mismatch(name, Block, Given);
    if (array.offset != 0) mismatch(name, Block, Given);
    if (!itemsMatch(Given, array.Item)) mismatch(name, array.Item, Given);
}

/// `given` as a `Wanted`: it matches, or it coerces, or it is a struct literal whose fields do.
pub fn convert(comptime Wanted: type, given: anytype, comptime name: []const u8) Wanted {
    @setEvalBranchQuota(1_000_000);
    const Given = @TypeOf(given);
    if (comptime matches(Given, Wanted)) {
        const size = @min(@sizeOf(Given), @sizeOf(Wanted));
        var result = std.mem.zeroes(Wanted);
        @memcpy(std.mem.asBytes(&result)[0..size], std.mem.asBytes(&given)[0..size]);
        return result;
    }
    if (@typeInfo(Wanted) != .@"struct") return given;
    if (@typeInfo(Given) != .@"struct" or @typeInfo(Given).@"struct".layout != .auto) comptime mismatch(name, Wanted, Given);
    var result = std.mem.zeroes(Wanted);
    inline for (@typeInfo(Given).@"struct".field_names) |field| {
        if (!@hasField(Wanted, field)) @compileError("'" ++ name ++ "' has no field '" ++ field ++ "'");
        @field(result, field) = convert(@FieldType(Wanted, field), @field(given, field), name ++ "." ++ field);
    }
    inline for (comptime members(Wanted)) |field| {
        if (!@hasField(Given, field)) @compileError("'" ++ name ++ "' needs the field '" ++ field ++ "'");
    }
    return result;
}

fn mismatch(comptime name: []const u8, comptime Wanted: type, comptime Given: type) noreturn {
    @compileError("'" ++ name ++ "' holds '" ++ @typeName(Wanted) ++ "', not '" ++ @typeName(Given) ++ "'");
}

/// `Wanted` is a generated type. The two may differ in the padding at their ends.
fn matches(comptime Given: type, comptime Wanted: type) bool {
    if (Given == Wanted) return true;
    return switch (@typeInfo(Given)) {
        .bool => Wanted == u8,
        .int => |int| integerMatches(int.signedness, @sizeOf(Given), Wanted),
        .@"enum" => |info| matches(info.tag_type, Wanted),
        .array => |array| sequenceMatches(array.child, array.len, Wanted),
        .vector => |vector| sequenceMatches(vector.child, vector.len, Wanted),
        .@"struct" => |info| if (info.backing_integer) |Backing| matches(Backing, Wanted) else structMatches(Given, Wanted),
        // A module has only the bytes of a union.
        .@"union" => |info| info.layout != .auto and @sizeOf(Given) == @sizeOf(Wanted),
        else => false,
    };
}

/// A module holds an integer in the next of its own widths, or in words if it is wider than those.
fn integerMatches(comptime signedness: std.lang.Signedness, comptime size: usize, comptime Wanted: type) bool {
    return if (size > 8) Wanted == [size / 4]u32 else size > 0 and Wanted == @Int(signedness, 8 * size);
}

fn sequenceMatches(comptime Item: type, comptime len: usize, comptime Wanted: type) bool {
    return switch (@typeInfo(Wanted)) {
        .array => |array| array.len == len and itemsMatch(Item, array.child),
        else => false,
    };
}

fn itemsMatch(comptime Given: type, comptime Wanted: type) bool {
    return matches(Given, Wanted) and @sizeOf(Given) == @sizeOf(Wanted);
}

/// Each member must be there, under its name and at its offset. A struct of one field also stands for that field, as an
/// address does for its bits and a matrix for its columns.
fn structMatches(comptime Given: type, comptime Wanted: type) bool {
    const info = @typeInfo(Given).@"struct";
    if (info.layout != .@"extern") return false;
    if (@typeInfo(Wanted) != .@"struct") return info.field_types.len == 1 and matches(info.field_types[0], Wanted);
    for (members(Wanted)) |name| {
        if (!@hasField(Given, name) or @offsetOf(Given, name) != @offsetOf(Wanted, name)) return false;
        if (!matches(@FieldType(Given, name), @FieldType(Wanted, name))) return false;
    }
    return true;
}

/// The fields of a generated struct that are not padding. Only padding has a default value.
fn members(comptime T: type) []const [:0]const u8 {
    const info = @typeInfo(T).@"struct";
    var names: []const [:0]const u8 = &.{};
    for (info.field_names, info.field_attrs) |name, attributes| {
        if (attributes.default_value_ptr == null) names = names ++ .{name};
    }
    return names;
}
