//! Checks the options of `sampleWith` and `gather`, and chooses their intrinsics.

const Kind = @import("texture.zig").Kind;

/// What an access to a sparse image gives.
pub fn Sparse(comptime Texel: type) type {
    return struct {
        code: u32,
        texel: Texel,

        pub inline fn ifResident(self: @This()) ?Texel {
            return if (@import("../intrinsic.zig").emit(.is_resident, bool, .{self.code})) self.texel else null;
        }
    };
}

pub fn sparseTwin(comptime name: @EnumLiteral()) @EnumLiteral() {
    return switch (name) {
        .sample => .sparse_sample,
        .sample_level => .sparse_sample_level,
        .compare => .sparse_compare,
        .compare_level => .sparse_compare_level,
        .gather => .sparse_gather,
        .gather_compare => .sparse_gather_compare,
        else => unreachable,
    };
}

/// Whether the options have an offset that is known at comptime, or else one that is not.
pub fn hasOffset(comptime How: type, comptime is_known: bool) bool {
    const info = @typeInfo(How).@"struct";
    for (info.field_names, info.field_attrs) |name, attributes| {
        if (@hasField(enum { offset }, name)) return attributes.@"comptime" == is_known;
    }
    return false;
}

pub fn sample(comptime How: type, comptime texture: Kind) @EnumLiteral() {
    check(How, texture, enum { bias, lod, dx, dy, min_lod, offset, compare }, "'bias', 'lod', 'dx', 'dy', 'min_lod', 'offset' and 'compare'");
    if (hasOffset(How, false)) @compileError("'offset' must be known at comptime, except in a gather");
    if (@hasField(How, "lod") and @hasField(How, "min_lod")) @compileError("a level that is given takes no minimum");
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
        if (@hasField(enum { channel }, name) and !attributes.@"comptime") @compileError("'" ++ name ++ "' must be known at comptime");
    }
    if (@hasField(How, "offset") and texture.dim == .cube) @compileError("a cube takes no offset");
    if (@hasField(How, "compare") and (!texture.depth or texture.channel != f32 or texture.dim == .@"3d")) {
        @compileError("a comparison needs a texture of floats with `.depth = true`, and not a 3D one");
    }
}
