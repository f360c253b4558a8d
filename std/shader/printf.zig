//! Messages that `zspv run`, Vulkan's validation layers and RenderDoc show, and that drivers ignore.

const intrinsic = @import("../intrinsic.zig");

/// Prints a line. `format` has specifiers such as `%u`, `%f` and `%v3f`, and `arguments` is a tuple.
/// GLSL: `debugPrintfEXT`.
pub inline fn printf(comptime format: []const u8, arguments: anytype) void {
    if (arguments.len != comptime specifiers(format)) @compileError("printf needs one argument for each specifier");
    if (intrinsic.hasReport()) return @import("../report/printing.zig").printPieces(comptime pieces(format), sized(arguments));
    intrinsic.emit(.print, void, .{format} ++ sized(arguments));
}

/// Text and specifiers by turns. The last is text, and ends a line.
fn pieces(comptime format: []const u8) []const []const u8 {
    var found: []const []const u8 = &.{};
    var text: []const u8 = "";
    var at = 0;
    while (at < format.len) : (at += 1) {
        if (format[at] != '%' or at + 1 == format.len or format[at + 1] == '%') {
            text = text ++ format[at..][0..1];
            if (format[at] == '%') at += 1;
            continue;
        }
        const start = at;
        while (at + 1 < format.len and !isAmong(format[at], "diuoxXfFeEgGaAp")) at += 1;
        // The letter for 64 bits may come last, as in `%ul`.
        if (format[at] == 'u' and at + 1 < format.len and format[at + 1] == 'l') at += 1;
        found = found ++ [_][]const u8{ text, format[start .. at + 1] };
        text = "";
    }
    return found ++ [_][]const u8{if (text.len > 0 and text[text.len - 1] == '\n') text else text ++ "\n"};
}

fn isAmong(byte: u8, letters: []const u8) bool {
    return for (letters) |letter| {
        if (letter == byte) break true;
    } else false;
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
