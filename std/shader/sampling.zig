//! Checks the options of `sampleWith` and `gather`, and chooses their instructions.

const Options = @import("texture.zig").Options;

pub fn sample(comptime How: type, comptime texture: Options) []const u8 {
    check(How, texture, enum { bias, lod, dx, dy, offset, compare }, "'bias', 'lod', 'dx', 'dy', 'offset' and 'compare'");
    const has_bias, const has_lod, const has_gradient = .{ @hasField(How, "bias"), @hasField(How, "lod"), @hasField(How, "dx") };
    if (has_gradient != @hasField(How, "dy")) @compileError("a gradient needs both `.dx` and `.dy`");
    if (has_bias and has_lod or (has_bias or has_lod) and has_gradient) @compileError("choose one of a bias, a level and a gradient");
    const kind = if (has_lod or has_gradient) "ExplicitLod" else "ImplicitLod";
    const instruction = if (@hasField(How, "compare"))
        "OpImageSampleDref" ++ kind ++ " %Result %sampled %at %compare"
    else
        "OpImageSample" ++ kind ++ " %Result %sampled %at";
    if (has_bias) return instruction ++ operands(How, "Bias", " %bias");
    if (has_lod) return instruction ++ operands(How, "Lod", " %lod");
    return instruction ++ if (has_gradient) operands(How, "Grad", " %dx %dy") else operands(How, "None", "");
}

pub fn gather(comptime How: type, comptime texture: Options) []const u8 {
    check(How, texture, enum { channel, offset, compare }, "'channel', 'offset' and 'compare'");
    if (texture.dim != .@"2d" and texture.dim != .cube) @compileError("only a 2D texture or a cube can be gathered from");
    if (!@hasField(How, "compare")) return "OpImageGather %Result %sampled %at %channel" ++ operands(How, "None", "");
    if (@hasField(How, "channel")) @compileError("a comparison has no channel");
    return "OpImageDrefGather %Result %sampled %at %compare" ++ operands(How, "None", "");
}

fn operands(comptime How: type, comptime flag: []const u8, comptime values: []const u8) []const u8 {
    if (@hasField(How, "offset")) return " " ++ flag ++ "|ConstOffset" ++ values ++ " %offset";
    return if (values.len == 0) "" else " " ++ flag ++ values;
}

fn check(comptime How: type, comptime texture: Options, comptime Known: type, comptime listed: []const u8) void {
    const info = @typeInfo(How).@"struct";
    for (info.field_names, info.field_attrs) |name, attributes| {
        if (!@hasField(Known, name)) @compileError("there is no option '" ++ name ++ "'; the options are " ++ listed);
        if (@hasField(enum { offset, channel }, name) and !attributes.@"comptime") @compileError("'" ++ name ++ "' must be known at comptime");
    }
    if (@hasField(How, "offset") and texture.dim == .cube) @compileError("a cube takes no offset");
    if (@hasField(How, "compare") and (!texture.depth or texture.channel != f32 or texture.dim == .@"3d")) {
        @compileError("a comparison needs a texture of floats with `.depth = true`, and not a 3D one");
    }
}
