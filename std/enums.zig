//! Enums as indices, and collections keyed by them.

const math = @import("math.zig");

pub const EnumArray = @import("enums/array.zig").EnumArray;
pub const EnumMap = @import("enums/map.zig").EnumMap;
pub const EnumSet = @import("enums/set.zig").EnumSet;

/// The named values, in the order of their declaration.
pub inline fn values(comptime E: type) []const E {
    return comptime @import("meta/values.zig").tags(E);
}

/// The value with this integer, if there is one.
pub fn fromInt(comptime E: type, integer: anytype) ?E {
    const info = @typeInfo(E).@"enum";
    if (info.mode == .nonexhaustive) return @fromBackingInt(@intCast(math.cast(info.tag_type, integer) orelse return null));
    inline for (info.field_values) |value| if (integer == value) return @fromBackingInt(@intCast(value));
    return null;
}

/// Null for an unnamed value of a non-exhaustive enum.
pub fn tagName(comptime E: type, e: E) ?[:0]const u8 {
    inline for (@typeInfo(E).@"enum".field_names) |name| if (e == @field(E, name)) return name;
    return null;
}

/// A struct with a field of type `Data` for each named value.
pub fn EnumFieldStruct(comptime E: type, comptime Data: type, comptime field_default: ?Data) type {
    const default: ?*const anyopaque = if (field_default) |value| @ptrCast(&value) else null;
    return @Struct(.auto, null, @typeInfo(E).@"enum".field_names, &@splat(Data), &@splat(.{ .default_value_ptr = default }));
}

/// Numbers the values of an enum from zero, in the order of their integers.
pub fn EnumIndexer(comptime E: type) type {
    const info = @typeInfo(E).@"enum";
    const is_open = info.mode == .nonexhaustive;
    @setEvalBranchQuota(1000 + 4 * info.field_values.len * info.field_values.len);
    var sorted = info.field_values[0..info.field_values.len].*;
    for (0..sorted.len) |next| {
        var hole = next;
        while (hole != 0 and info.field_values[next] < sorted[hole - 1]) : (hole -= 1) sorted[hole] = sorted[hole - 1];
        sorted[hole] = info.field_values[next];
    }
    const integers = sorted;
    const lowest = if (is_open) math.minInt(info.tag_type) else if (integers.len == 0) 0 else integers[0];
    const is_dense = is_open or integers.len == 0 or integers[integers.len - 1] - lowest == integers.len - 1;
    return struct {
        pub const Key = E;
        pub const count: comptime_int = if (is_open) 1 << @bitSizeOf(info.tag_type) else integers.len;

        const Wide = @Int(.signed, @bitSizeOf(info.tag_type) + 1);

        pub fn indexOf(e: E) usize {
            if (is_dense) return @intCast(@as(Wide, @backingInt(e)) - lowest);
            inline for (integers, 0..) |integer, index| if (@backingInt(e) == integer) return index;
            unreachable;
        }

        pub fn keyForIndex(i: usize) E {
            if (is_dense) return @fromBackingInt(@intCast(@as(Wide, @intCast(i)) + lowest));
            inline for (integers, 0..) |integer, index| if (i == index) return @fromBackingInt(@intCast(integer));
            unreachable;
        }
    };
}
