//! Messages that Vulkan's validation layers and RenderDoc show, and that drivers ignore.

const intrinsic = @import("../intrinsic.zig");

/// `format` is GLSL's, with specifiers such as `%u`, `%f` and `%v3f`. `arguments` is a tuple.
pub inline fn printf(comptime format: []const u8, arguments: anytype) void {
    if (arguments.len != comptime specifiers(format)) @compileError("printf needs one argument for each specifier");
    intrinsic.emit(.print, void, .{format} ++ sized(arguments));
}

fn specifiers(comptime format: []const u8) usize {
    @setEvalBranchQuota(1000 + 4 * format.len);
    var count: usize = 0;
    var is_open = false;
    for (format) |byte| {
        if (is_open and byte != '%') count += 1;
        is_open = !is_open and byte == '%';
    }
    return count;
}

/// The arguments, with a type for each literal.
inline fn sized(arguments: anytype) Sized(@TypeOf(arguments)) {
    var result: Sized(@TypeOf(arguments)) = undefined;
    inline for (0..arguments.len) |index| result[index] = arguments[index];
    return result;
}

fn Sized(comptime Tuple: type) type {
    const given = @typeInfo(Tuple).@"struct".field_types;
    var types: [given.len]type = undefined;
    for (&types, given) |*sized_type, T| sized_type.* = switch (@typeInfo(T)) {
        .comptime_int => i32,
        .comptime_float => f32,
        .int, .float, .vector => T,
        else => @compileError("printf takes numbers and vectors, not '" ++ @typeName(T) ++ "'"),
    };
    return @Tuple(&types);
}
