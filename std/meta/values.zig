//! Operations on values of any type.

const types = @import("types.zig");

/// Compares structurally, without following pointers.
pub fn eql(a: anytype, b: @TypeOf(a)) bool {
    switch (@typeInfo(@TypeOf(a))) {
        .@"struct" => |info| {
            inline for (info.field_names) |name| if (!eql(@field(a, name), @field(b, name))) return false;
            return true;
        },
        .array => {
            for (a, b) |left, right| if (!eql(left, right)) return false;
            return true;
        },
        .@"union" => |info| return if (info.layout == .@"packed") a == b else switch (a) {
            inline else => |payload, tag| b == tag and eql(payload, @field(b, @tagName(tag))),
        },
        .optional => return if (a) |left| (if (b) |right| eql(left, right) else false) else b == null,
        .error_union => {
            const left = a catch |failure| return if (b) |_| false else |other| failure == other;
            return eql(left, b catch return false);
        },
        .vector => return @reduce(.And, a == b),
        .pointer => |info| return if (info.size == .slice) a.ptr == b.ptr and a.len == b.len else a == b,
        else => return a == b,
    }
}

pub fn activeTag(u: anytype) types.Tag(@TypeOf(u)) {
    return u;
}

pub fn isError(error_union: anytype) bool {
    return if (error_union) |_| false else |_| true;
}

/// Every value of an enum or an error set.
pub fn tags(comptime T: type) *const [types.fieldNames(T).len]T {
    return comptime all: {
        var values: [types.fieldNames(T).len]T = undefined;
        for (&values, types.fieldNames(T)) |*value, name| value.* = @field(T, name);
        const constant = values;
        break :all &constant;
    };
}

pub fn stringToEnum(comptime T: type, tag_name: []const u8) ?T {
    inline for (@typeInfo(T).@"enum".field_names) |name| {
        if (@import("../mem/compare.zig").eql(u8, tag_name, name)) return @field(T, name);
    }
    return null;
}
