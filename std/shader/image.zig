//! Storage images and storage texel buffers, whose texels a shader reads and writes one at a time.

const emit = @import("../intrinsic.zig").emit;
const interface = @import("interface.zig");
const sampling = @import("sampling.zig");
const shape = @import("shape.zig");

/// All that an image's type depends on.
pub const Kind = struct {
    format: shape.Format,
    dim: shape.Options.Dimensionality = .@"2d",
    arrayed: bool = false,
    access: shape.Options.Access = .unknown,
    /// Its texels are a buffer's, and it has one dimension whatever `dim` says.
    buffer: bool = false,
};

/// A `Kind`, and how the image is bound.
pub const Options = struct {
    set: u32 = 0,
    binding: u32,
    format: shape.Format,
    dim: shape.Options.Dimensionality = .@"2d",
    arrayed: bool = false,
    access: shape.Options.Access = .unknown,
    buffer: bool = false,
    coherent: bool = false,
    length: ?@import("specialization.zig").Length = null,

    fn kind(comptime options: Options) Kind {
        return .{ .format = options.format, .dim = options.dim, .arrayed = options.arrayed, .access = options.access, .buffer = options.buffer };
    }
};

/// Declares a storage image, or with `.buffer` a storage texel buffer. GLSL: `uniform image2D`.
pub inline fn image(comptime name: []const u8, comptime options: Options) Image(options.kind()) {
    return .{ .handle = interface.descriptor(*addrspace(.constant) const Handle(options.kind()), name, options) };
}

/// Several images at one binding. Without a `count`, the host decides how many. GLSL: `uniform image2D name[count]`.
pub inline fn imageArray(comptime name: []const u8, comptime count: ?u32, comptime options: Options) Array(count, options.kind()) {
    return .{ .handles = interface.descriptor(@FieldType(Array(count, options.kind()), "handles"), name, options) };
}

/// The type of every array of so many storage images of a kind. GLSL: `image2D[count]`.
pub fn Array(comptime count: ?u32, comptime kind: Kind) type {
    return struct {
        handles: *addrspace(.constant) const interface.Array(count, Handle(kind)),

        /// One of the images. The access is marked as non-uniform if `index` may differ between invocations.
        /// GLSL: `images[index]`.
        pub inline fn at(self: @This(), index: u32) Image(kind) {
            return .{ .handle = &self.handles[index] };
        }
    };
}

fn Handle(comptime kind: Kind) type {
    const usage: shape.Options.Usage = .{ .storage = shape.Channel(kind.format) };
    if (kind.buffer and kind.arrayed) @compileError("a texel buffer has no layers");
    if (kind.buffer or !@hasField(shape.Options.Format, @tagName(kind.format))) {
        const rest = .{ .format = kind.format, .access = kind.access, .arrayed = kind.arrayed, .multisampled = false };
        return shape.Extended(usage, if (kind.buffer) "buffer" else @tagName(kind.dim), rest);
    }
    return @SpirvType(.{ .image = .{
        .usage = usage,
        .format = @field(shape.Options.Format, @tagName(kind.format)),
        .dim = kind.dim,
        .depth = .not_depth,
        .access = kind.access,
        .arrayed = kind.arrayed,
        .multisampled = false,
    } });
}

/// The type of every storage image of a kind, wherever it is bound. GLSL: `image2D` and its like.
pub fn Image(comptime kind: Kind) type {
    return struct {
        handle: *addrspace(.constant) const Handle(kind),

        const dim = if (kind.buffer) .@"1d" else kind.dim;
        /// The type in which the shader sees each channel. GLSL: the prefix of `iimage2D` or `uimage2D`.
        pub const Channel = shape.Channel(kind.format);
        /// Four channels, whatever the format has. GLSL: `gvec4`.
        pub const Texel = @Vector(4, Channel);
        /// The place of a texel. The third lane of a cube's coordinate is 6 times the layer, plus the face.
        /// GLSL: `ivec2` for an `image2D`.
        pub const Coordinate = shape.Coordinate(i32, dim, kind.arrayed and kind.dim != .cube);
        /// What `size` gives. GLSL: `ivec2` for an `image2D`.
        pub const Size = shape.Size(dim, kind.arrayed);

        /// Reads a texel. GLSL: `imageLoad`.
        pub inline fn load(self: @This(), at: Coordinate) Texel {
            if (kind.access == .write_only) @compileError("this image is write-only");
            return emit(.image_read, Texel, .{ self.handle.*, at });
        }

        /// Reads a texel, or gives null if it has no memory. GLSL: `sparseImageLoadARB`.
        pub inline fn loadSparse(self: @This(), at: Coordinate) ?Texel {
            if (kind.access == .write_only) @compileError("this image is write-only");
            return emit(.sparse_read, sampling.Sparse(Texel), .{ self.handle.*, at }).ifResident();
        }

        /// Writes a texel. GLSL: `imageStore`.
        pub inline fn store(self: @This(), at: Coordinate, texel: Texel) void {
            if (kind.access == .read_only) @compileError("this image is read-only");
            emit(.image_write, void, .{ self.handle.*, at, texel });
        }

        /// The extent in texels, then the number of layers if it has them. GLSL: `imageSize`.
        pub inline fn size(self: @This()) Size {
            return emit(.image_size, Size, .{self.handle.*});
        }

        /// Changes a texel as `@atomicRmw` would with `.monotonic`, and returns what it was. GLSL: `imageAtomicAdd` and
        /// its like.
        pub inline fn atomic(self: @This(), at: Coordinate, comptime operation: @import("std").lang.AtomicRmwOp, operand: Channel) Channel {
            comptime checkAtomic();
            const name = switch (operation) {
                .Xchg => .texel_exchange,
                .Add, .Sub => .texel_add,
                .Min => .texel_min,
                .Max => .texel_max,
                .And => .texel_and,
                .Or => .texel_or,
                .Xor => .texel_xor,
                .Nand => @compileError("an image has no atomic '.Nand'"),
            };
            const term = if (operation != .Sub) operand else if (Channel == f32) -operand else 0 -% operand;
            return emit(name, Channel, .{ self.handle, at, term });
        }

        /// Stores `new` if the texel is `expected`, and returns what it was. GLSL: `imageAtomicCompSwap`.
        pub inline fn compareSwap(self: @This(), at: Coordinate, expected: Channel, new: Channel) Channel {
            comptime checkAtomic();
            return emit(.texel_compare_exchange, Channel, .{ self.handle, at, new, expected });
        }

        fn checkAtomic() void {
            if (kind.access == .read_only or kind.access == .write_only) @compileError("an atomic operation both reads and writes");
            if (!@hasField(enum { r32u, r32i, r32f, r64u, r64i }, @tagName(kind.format))) {
                @compileError("an atomic operation needs a format with one channel of 32 or 64 bits");
            }
        }
    };
}
