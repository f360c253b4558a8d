//! Passes the fields of a struct between stages, each in a variable of its own, so that both sides share one declaration.
//!
//! The locations follow the order of the fields. A declaration `options` of the struct may give any field the options of
//! an input or an output, and those after one with a `.location` go on from there.

const interface = @import("interface.zig");

/// Reads an input for each field of a struct, at locations in their order. GLSL: an `in` variable for each.
pub inline fn inputs(comptime Fields: type) Fields {
    var values: Fields = undefined;
    inline for (comptime layout(Fields)) |field| {
        @field(values, field.name) = interface.input(field.Type, field.name, field.options).*;
    }
    return values;
}

/// Writes an output for each field of a struct, at locations in their order. GLSL: an `out` variable for each.
pub inline fn outputs(comptime Fields: type, values: Fields) void {
    inline for (comptime layout(Fields)) |field| {
        interface.output(field.Type, field.name, field.options).* = @field(values, field.name);
    }
}

/// The `inputs` of one vertex, in a stage that is given `count` of them. GLSL: `name[index]` of each `in` array.
pub inline fn inputsAt(comptime Fields: type, comptime count: u32, index: usize) Fields {
    var values: Fields = undefined;
    inline for (comptime layout(Fields)) |field| {
        @field(values, field.name) = interface.input([count]field.Type, field.name, field.options)[index];
    }
    return values;
}

/// The `outputs` of one vertex or primitive, in a stage that outputs `count` of them. GLSL: `name[index]` of each `out`
/// array.
pub inline fn outputsAt(comptime Fields: type, comptime count: u32, index: usize, values: Fields) void {
    inline for (comptime layout(Fields)) |field| {
        interface.output([count]field.Type, field.name, field.options)[index] = @field(values, field.name);
    }
}

const Field = struct { name: []const u8, Type: type, options: interface.Varying };

fn layout(comptime Fields: type) [names(Fields).len]Field {
    const given = if (@hasDecl(Fields, "options")) Fields.options else .{};
    for (names(@TypeOf(given))) |name| {
        if (!@hasField(Fields, name)) @compileError("'options' names '" ++ name ++ "', which is no field");
    }
    var fields: [names(Fields).len]Field = undefined;
    var next: u32 = 0;
    for (&fields, names(Fields)) |*field, name| {
        field.* = .{ .name = name, .Type = @FieldType(Fields, name), .options = .{ .location = next } };
        const own = if (@hasField(@TypeOf(given), name)) @field(given, name) else .{};
        for (names(@TypeOf(own))) |option| @field(field.options, option) = @field(own, option);
        next = field.options.location + locationCount(field.Type);
    }
    return fields;
}

fn names(comptime Fields: type) []const [:0]const u8 {
    if (@typeInfo(Fields) != .@"struct") @compileError("expected a struct, but this is '" ++ @typeName(Fields) ++ "'");
    return @typeInfo(Fields).@"struct".field_names;
}

fn locationCount(comptime T: type) u32 {
    switch (@typeInfo(T)) {
        .array => |array| return array.len * locationCount(array.child),
        .vector => |vector| return (vector.len * @sizeOf(vector.child) + 15) / 16,
        .@"struct" => |info| {
            if (info.layout == .@"packed") return 1;
            var count: u32 = 0;
            for (info.field_types) |Part| count += locationCount(Part);
            return count;
        },
        else => return 1,
    }
}
