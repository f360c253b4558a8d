//! Storage images, whose texels a shader reads and writes one at a time.

const emit = @import("../intrinsic.zig").emit;
const interface = @import("interface.zig");
const shape = @import("shape.zig");

/// All that an image's type depends on.
pub const Kind = struct {
    format: shape.Options.Format,
    dim: shape.Options.Dimensionality = .@"2d",
    arrayed: bool = false,
    access: shape.Options.Access = .unknown,
};

/// A `Kind`, and how the image is bound.
pub const Options = struct {
    set: u32 = 0,
    binding: u32,
    format: shape.Options.Format,
    dim: shape.Options.Dimensionality = .@"2d",
    arrayed: bool = false,
    access: shape.Options.Access = .unknown,
    coherent: bool = false,

    fn kind(comptime options: Options) Kind {
        return .{ .format = options.format, .dim = options.dim, .arrayed = options.arrayed, .access = options.access };
    }
};

pub inline fn image(comptime name: []const u8, comptime options: Options) Image(options.kind()) {
    const handle = interface.descriptor(@FieldType(Image(options.kind()), "handle"), name, options);
    return .{ .handle = interface.coherentIf(options.coherent, handle) };
}

/// The type of every storage image of a kind, wherever it is bound.
pub fn Image(comptime kind: Kind) type {
    const format = @tagName(kind.format);
    const Channel = switch (format[format.len - 1]) {
        'i' => i32,
        'u' => u32,
        else => f32,
    };
    return struct {
        handle: *addrspace(.constant) const @SpirvType(.{ .image = .{
            .usage = .{ .storage = Channel },
            .format = kind.format,
            .dim = kind.dim,
            .depth = .not_depth,
            .access = kind.access,
            .arrayed = kind.arrayed,
            .multisampled = false,
        } }),

        pub const Texel = @Vector(4, Channel);
        /// The third lane of a cube's coordinate is 6 times the layer, plus the face.
        pub const Coordinate = shape.Coordinate(i32, kind.dim, kind.arrayed and kind.dim != .cube);
        pub const Size = shape.Size(kind.dim, kind.arrayed);

        pub inline fn load(self: @This(), at: Coordinate) Texel {
            if (kind.access == .write_only) @compileError("this image is write-only");
            return emit(.image_read, Texel, .{ self.handle.*, at });
        }

        pub inline fn store(self: @This(), at: Coordinate, texel: Texel) void {
            if (kind.access == .read_only) @compileError("this image is read-only");
            emit(.image_write, void, .{ self.handle.*, at, texel });
        }

        pub inline fn size(self: @This()) Size {
            return emit(.image_size, Size, .{self.handle.*});
        }
    };
}
