//! Storage images, whose texels a shader reads and writes one at a time.

const emit = @import("../intrinsic.zig").emit;
const interface = @import("interface.zig");
const shape = @import("shape.zig");

pub const Options = struct {
    set: u32 = 0,
    binding: u32,
    format: shape.Options.Format,
    dim: shape.Options.Dimensionality = .@"2d",
    arrayed: bool = false,
    access: shape.Options.Access = .unknown,
    coherent: bool = false,
};

pub inline fn image(comptime name: []const u8, comptime options: Options) Image(options) {
    const handle = interface.descriptor(@FieldType(Image(options), "handle"), name, options);
    return .{ .handle = interface.coherentIf(options.coherent, handle) };
}

fn Image(comptime options: Options) type {
    const format = @tagName(options.format);
    const Channel = switch (format[format.len - 1]) {
        'i' => i32,
        'u' => u32,
        else => f32,
    };
    return struct {
        handle: *addrspace(.constant) const @SpirvType(.{ .image = .{
            .usage = .{ .storage = Channel },
            .format = options.format,
            .dim = options.dim,
            .depth = .not_depth,
            .access = options.access,
            .arrayed = options.arrayed,
            .multisampled = false,
        } }),

        pub const Texel = @Vector(4, Channel);
        /// The third lane of a cube's coordinate is 6 times the layer, plus the face.
        pub const Coordinate = shape.Coordinate(i32, options.dim, options.arrayed and options.dim != .cube);
        pub const Size = shape.Size(options.dim, options.arrayed);

        pub inline fn load(self: @This(), at: Coordinate) Texel {
            if (options.access == .write_only) @compileError("this image is write-only");
            return emit(.image_read, Texel, .{ self.handle.*, at });
        }

        pub inline fn store(self: @This(), at: Coordinate, texel: Texel) void {
            if (options.access == .read_only) @compileError("this image is read-only");
            emit(.image_write, void, .{ self.handle.*, at, texel });
        }

        pub inline fn size(self: @This()) Size {
            return emit(.image_size, Size, .{self.handle.*});
        }
    };
}
