//! Checks the options of `sampleWith` and `gather`, and chooses their intrinsics.

const Kind = @import("texture.zig").Kind;

pub fn sample(comptime How: type, comptime texture: Kind) @EnumLiteral() {
    check(How, texture, enum { bias, lod, dx, dy, offset, compare }, "'bias', 'lod', 'dx', 'dy', 'offset' and 'compare'");
    const has_bias, const has_lod, const has_gradient = .{ @hasField(How, "bias"), @hasField(How, "lod"), @hasField(How, "dx") };
    if (has_gradient != @hasField(How, "dy")) @compileError("a gradient needs both `.dx` and `.dy`");
    if (has_bias and has_lod or (has_bias or has_lod) and has_gradient) @compileError("choose one of a bias, a level and a gradient");
    const has_level = has_lod or has_gradient;
    if (@hasField(How, "compare")) return if (has_level) .compare_level else .compare;
    return if (has_level) .sample_level else .sample;
}

pub fn gather(comptime How: type, comptime texture: Kind) @EnumLiteral() {
    check(How, texture, enum { channel, offset, compare }, "'channel', 'offset' and 'compare'");
    if (texture.dim != .@"2d" and texture.dim != .cube) @compileError("only a 2D texture or a cube can be gathered from");
    if (!@hasField(How, "compare")) return .gather;
    if (@hasField(How, "channel")) @compileError("a comparison has no channel");
    return .gather_compare;
}

fn check(comptime How: type, comptime texture: Kind, comptime Known: type, comptime listed: []const u8) void {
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
