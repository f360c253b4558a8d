//! Messages that Vulkan's validation layers and RenderDoc show, and that drivers ignore.

const operands = " %a %b %c %d %e %f %g %h";
const most_arguments = operands.len / 3;

/// `format` is GLSL's, with specifiers such as `%u`, `%f` and `%v3f`. `arguments` is a tuple.
pub inline fn printf(comptime format: []const u8, arguments: anytype) void {
    if (arguments.len > most_arguments) @compileError("printf takes at most 8 arguments");
    if (arguments.len != comptime specifiers(format)) @compileError("printf needs one argument for each specifier");
    asm volatile ("%set = OpExtInstImport \"NonSemantic.DebugPrintf\"\n%format = OpString " ++ quote(format) ++
            "\n%void = OpTypeVoid\n%call = OpExtInst %void %set 1 %format" ++ operands[0 .. 3 * arguments.len]
        :
        : [a] "" (argument(arguments, 0)),
          [b] "" (argument(arguments, 1)),
          [c] "" (argument(arguments, 2)),
          [d] "" (argument(arguments, 3)),
          [e] "" (argument(arguments, 4)),
          [f] "" (argument(arguments, 5)),
          [g] "" (argument(arguments, 6)),
          [h] "" (argument(arguments, 7)),
    );
}

/// A string literal of SPIR-V assembly.
pub fn quote(comptime text: []const u8) []const u8 {
    @setEvalBranchQuota(1000 + 4 * text.len);
    var quoted: []const u8 = "\"";
    for (text) |byte| quoted = quoted ++ (if (byte == '"' or byte == '\\') "\\" else "") ++ [_]u8{byte};
    return quoted ++ "\"";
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

inline fn argument(arguments: anytype, comptime index: usize) Argument(@TypeOf(arguments), index) {
    return if (index < arguments.len) arguments[index] else 0;
}

fn Argument(comptime Tuple: type, comptime index: usize) type {
    const types = @typeInfo(Tuple).@"struct".field_types;
    if (index >= types.len) return u32;
    return switch (@typeInfo(types[index])) {
        .comptime_int => i32,
        .comptime_float => f32,
        .int, .float, .vector => types[index],
        else => @compileError("printf takes numbers and vectors, not '" ++ @typeName(types[index]) ++ "'"),
    };
}
