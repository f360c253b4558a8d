//! Values whose every part is zero.

pub fn zeroes(comptime T: type) T {
    switch (@typeInfo(T)) {
        .int, .float, .comptime_int, .comptime_float => return 0,
        .bool => return false,
        .void => return {},
        .optional, .null => return null,
        .@"enum" => return @fromBackingInt(@intCast(0)),
        inline .array, .vector => |info| return @splat(zeroes(info.child)),
        .@"struct" => |info| {
            var result: T = undefined;
            inline for (info.field_names, info.field_types, info.field_attrs) |name, Field, attributes| {
                if (!attributes.@"comptime") @field(result, name) = zeroes(Field);
            }
            return result;
        },
        .@"union" => |info| {
            if (info.layout == .auto) @compileError("only an extern or packed union has a zero value");
            comptime var widest = 0;
            inline for (info.field_types, 0..) |Field, index| {
                if (@sizeOf(Field) > @sizeOf(info.field_types[widest])) widest = index;
            }
            return @unionInit(T, info.field_names[widest], zeroes(info.field_types[widest]));
        },
        .pointer => |info| {
            if (info.size == .c) return null;
            if (info.size != .slice) @compileError("'" ++ @typeName(T) ++ "' cannot be null; make it optional");
            return if (info.sentinel()) |end| &[_:end]info.child{} else &.{};
        },
        else => @compileError("'" ++ @typeName(T) ++ "' has no zero value"),
    }
}

/// A struct with the fields of `init`. The others take their defaults, or else zero.
pub fn zeroInit(comptime T: type, init: anytype) T {
    const info = @typeInfo(T).@"struct";
    const given = @typeInfo(@TypeOf(init)).@"struct";
    inline for (given.field_names, 0..) |name, index| {
        const is_known = if (given.is_tuple) index < info.field_names.len else @hasField(T, name);
        if (!is_known) @compileError("'" ++ @typeName(T) ++ "' has no field '" ++ name ++ "'");
    }
    var result: T = undefined;
    inline for (info.field_names, info.field_types, info.field_attrs, 0..) |name, Field, attributes, index| {
        if (attributes.@"comptime") continue;
        const is_struct = @typeInfo(Field) == .@"struct";
        if (given.is_tuple and index < given.field_names.len) {
            @field(result, name) = init[index];
        } else if (@hasField(@TypeOf(init), name)) {
            @field(result, name) = if (is_struct) zeroInit(Field, @field(init, name)) else @field(init, name);
        } else {
            @field(result, name) = comptime attributes.defaultValue(Field) orelse if (is_struct) zeroInit(Field, .{}) else zeroes(Field);
        }
    }
    return result;
}
