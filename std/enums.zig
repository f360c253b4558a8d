//! Enums as indices, and collections keyed by them.

const math = @import("math.zig");

pub const EnumArray = @import("enums/array.zig").EnumArray;
pub const EnumIndexer = @import("enums/indexer.zig").EnumIndexer;
pub const EnumMap = @import("enums/map.zig").EnumMap;
pub const EnumSet = @import("enums/set.zig").EnumSet;

/// The named values, in the order of their declaration.
pub inline fn values(comptime E: type) []const E {
    return comptime @import("meta/values.zig").tags(E);
}

/// The value with this integer, if there is one.
pub fn fromInt(comptime E: type, integer: anytype) ?E {
    const info = @typeInfo(E).@"enum";
    if (info.mode == .nonexhaustive) {
        const backing = math.cast(info.tag_type, integer) orelse return null;
        return @fromBackingInt(backing);
    }
    inline for (info.field_names, info.field_values) |name, value| if (integer == value) return @field(E, name);
    return null;
}

/// Null for an unnamed value of a non-exhaustive enum.
pub fn tagName(comptime E: type, e: E) ?[:0]const u8 {
    const info = @typeInfo(E).@"enum";
    inline for (info.field_names, info.field_values) |name, value| if (@backingInt(e) == value) return name;
    return null;
}

/// A struct with a field of type `Data` for each named value.
pub fn EnumFieldStruct(comptime E: type, comptime Data: type, comptime field_default: ?Data) type {
    const names = @typeInfo(E).@"enum".field_names;
    const default: ?*const anyopaque = if (field_default) |value| @ptrCast(&value) else null;
    return @Struct(.auto, null, names, &@splat(Data), &@splat(.{ .default_value_ptr = default }));
}
