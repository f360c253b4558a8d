//! Sampled images and samplers.

const descriptor = @import("interface.zig").descriptor;
const emit = @import("../intrinsic.zig").emit;
const sampling = @import("sampling.zig");
const shape = @import("shape.zig");

/// All that a texture's type depends on.
pub const Kind = struct {
    /// `f32`, `i32` or `u32`.
    channel: type = f32,
    dim: shape.Options.Dimensionality = .@"2d",
    arrayed: bool = false,
    multisampled: bool = false,
    depth: bool = false,
    /// A separate texture has no sampler until `with` gives it one. WebGPU has only this kind.
    separate: bool = false,
};

/// A `Kind`, and where the texture is bound.
pub const Options = struct {
    set: u32 = 0,
    binding: u32,
    channel: type = f32,
    dim: shape.Options.Dimensionality = .@"2d",
    arrayed: bool = false,
    multisampled: bool = false,
    depth: bool = false,
    separate: bool = false,
    length: ?@import("specialization.zig").Length = null,

    fn kind(comptime options: Options) Kind {
        return .{
            .channel = options.channel,
            .dim = options.dim,
            .arrayed = options.arrayed,
            .multisampled = options.multisampled,
            .depth = options.depth,
            .separate = options.separate,
        };
    }
};

const SamplerHandle = @SpirvType(.sampler);
/// The type of every sampler, wherever it is bound. GLSL: `sampler`.
pub const Sampler = *addrspace(.constant) const SamplerHandle;

/// Declares a sampler, for the `with` of a separate texture. GLSL: `uniform sampler`.
pub inline fn sampler(comptime name: []const u8, comptime at: @import("interface.zig").Binding) Sampler {
    return descriptor(Sampler, name, at);
}

/// Declares a texture with its sampler, or with `.separate` without one. GLSL: `uniform sampler2D` and
/// `uniform texture2D`.
pub inline fn texture(comptime name: []const u8, comptime options: Options) Texture(options.kind()) {
    return .{ .handle = descriptor(*addrspace(.constant) const Handle(options.kind()), name, options), .paired = {} };
}

/// Several textures at one binding. Without a `count`, the host decides how many.
/// GLSL: `uniform sampler2D name[count]`.
pub inline fn textureArray(comptime name: []const u8, comptime count: ?u32, comptime options: Options) Array(count, options.kind()) {
    return .{ .handles = descriptor(@FieldType(Array(count, options.kind()), "handles"), name, options) };
}

/// The type of every texture of a kind, wherever it is bound. GLSL: `sampler2D` and its like.
pub fn Texture(comptime kind: Kind) type {
    return View(kind, void, false);
}

/// The type of every array of so many textures of a kind. GLSL: `sampler2D[count]`.
pub fn Array(comptime count: ?u32, comptime kind: Kind) type {
    return struct {
        handles: *addrspace(.constant) const @import("interface.zig").Array(count, Handle(kind)),

        /// One of the textures. The access is marked as non-uniform if `index` may differ between invocations.
        /// GLSL: `textures[index]`.
        pub inline fn at(self: @This(), index: u32) Texture(kind) {
            return .{ .handle = &self.handles[index], .paired = {} };
        }

        /// One of the textures. The access is always marked as non-uniform. GLSL: `textures[nonuniformEXT(index)]`.
        pub inline fn atNonUniform(self: @This(), index: u32) View(kind, void, true) {
            return .{ .handle = &self.handles[index], .paired = {} };
        }
    };
}

fn Image(comptime kind: Kind) type {
    return @SpirvType(.{ .image = .{
        .usage = .{ .sampled = kind.channel },
        .format = .unknown,
        .dim = kind.dim,
        .depth = if (kind.depth) .depth else .not_depth,
        .access = .unknown,
        .arrayed = kind.arrayed,
        .multisampled = kind.multisampled,
    } });
}

fn SampledImage(comptime kind: Kind) type {
    return @SpirvType(.{ .sampled_image = Image(kind) });
}

fn Handle(comptime kind: Kind) type {
    return if (kind.separate) Image(kind) else SampledImage(kind);
}

/// `Paired` is the sampler that `with` has added, or `void`.
fn View(comptime kind: Kind, comptime Paired: type, comptime is_divergent: bool) type {
    return struct {
        handle: *addrspace(.constant) const Handle(kind),
        paired: Paired,

        const Self = @This();
        /// Four channels, whatever the format has. GLSL: `gvec4`.
        pub const Texel = @Vector(4, kind.channel);
        /// Where to sample, then the layer if it has them. GLSL: `vec2` for a `sampler2D`.
        pub const Coordinate = shape.Coordinate(f32, kind.dim, kind.arrayed);
        /// The place of a texel, then the layer if it has them. GLSL: `ivec2` for a `sampler2D`.
        pub const Position = shape.Coordinate(i32, kind.dim, kind.arrayed);
        /// What `size` gives. GLSL: `ivec2` for a `sampler2D`.
        pub const Size = shape.Size(kind.dim, kind.arrayed);
        const Gradient = shape.Coordinate(f32, kind.dim, false);
        const Offset = shape.Coordinate(i32, kind.dim, false);

        /// Pairs a separate texture with a sampler. GLSL: `sampler2D(t, filter)`.
        pub inline fn with(self: Self, filter: Sampler) View(kind, Sampler, is_divergent) {
            if (!kind.separate) @compileError("this texture has a sampler of its own; declare it with `.separate = true`");
            return .{ .handle = self.handle, .paired = filter };
        }

        /// Samples at the level of detail that the derivatives of `at` give. GLSL: `texture`.
        pub inline fn sample(self: Self, at: Coordinate) Texel {
            return emit(.sample, Texel, .{ self.withSampler(), at });
        }

        /// Samples with options. `how` may have `.bias`, `.lod`, or `.dx` and `.dy`; `.min_lod`; a comptime `.offset`;
        /// and `.compare`, a depth. GLSL: `textureLod`, `textureGrad`, `textureOffset` and their like.
        pub inline fn sampleWith(self: Self, at: Coordinate, how: anytype) Sampled(@TypeOf(how)) {
            return self.sampleAs(sampling.sample(@TypeOf(how), kind), Sampled(@TypeOf(how)), at, how);
        }

        /// As `sampleWith`, but null if a texel that it needs has no memory. GLSL: `sparseTextureARB` and its like.
        pub inline fn sampleSparse(self: Self, at: Coordinate, how: anytype) ?Sampled(@TypeOf(how)) {
            const name = sampling.sparseTwin(sampling.sample(@TypeOf(how), kind));
            return self.sampleAs(name, sampling.Sparse(Sampled(@TypeOf(how))), at, how).ifResident();
        }

        inline fn sampleAs(self: Self, comptime name: @EnumLiteral(), comptime Result: type, at: Coordinate, how: anytype) Result {
            const How = @TypeOf(how);
            return emit(name, Result, .{
                self.withSampler(),
                at,
                if (@hasField(How, "compare")) @as(f32, how.compare),
                .{
                    .bias = if (@hasField(How, "bias")) @as(f32, how.bias),
                    .lod = if (@hasField(How, "lod")) @as(f32, how.lod),
                    .dx = if (@hasField(How, "dx")) @as(Gradient, how.dx),
                    .dy = if (@hasField(How, "dy")) @as(Gradient, how.dy),
                    .offset = if (@hasField(How, "offset")) @as(Offset, how.offset),
                    .min_lod = if (@hasField(How, "min_lod")) @as(f32, how.min_lod),
                },
            });
        }

        /// One channel of the four nearest texels. `how` may have a comptime `.channel` or `.compare`, and `.offset`.
        /// GLSL: `textureGather` and `textureGatherOffset`.
        pub inline fn gather(self: Self, at: Coordinate, how: anytype) Texel {
            return self.gatherAs(sampling.gather(@TypeOf(how), kind), Texel, at, how);
        }

        /// As `gather`, but null if a texel that it needs has no memory. GLSL: `sparseTextureGatherARB`.
        pub inline fn gatherSparse(self: Self, at: Coordinate, how: anytype) ?Texel {
            const name = sampling.sparseTwin(sampling.gather(@TypeOf(how), kind));
            return self.gatherAs(name, sampling.Sparse(Texel), at, how).ifResident();
        }

        inline fn gatherAs(self: Self, comptime name: @EnumLiteral(), comptime Result: type, at: Coordinate, how: anytype) Result {
            const How = @TypeOf(how);
            const channel: u2 = if (@hasField(How, "channel")) how.channel else 0;
            return emit(name, Result, .{
                self.withSampler(),
                at,
                if (@hasField(How, "compare")) @as(f32, how.compare) else @as(u32, channel),
                .{
                    .offset = if (comptime sampling.hasOffset(How, true)) @as(Offset, how.offset),
                    .displacement = if (comptime sampling.hasOffset(How, false)) @as(Offset, how.offset),
                },
            });
        }

        /// One texel, unfiltered. `index` is the level, or in a multisampled texture the sample. GLSL: `texelFetch`.
        pub inline fn fetch(self: Self, at: Position, index: i32) Texel {
            if (kind.dim == .cube) @compileError("a cube can only be sampled");
            return emit(.fetch, Texel, .{ self.withoutSampler(), at, if (kind.multisampled) .{ .sample = index } else .{ .lod = index } });
        }

        /// As `fetch`, but null if the texel has no memory. GLSL: `sparseTexelFetchARB`.
        pub inline fn fetchSparse(self: Self, at: Position, index: i32) ?Texel {
            if (kind.dim == .cube) @compileError("a cube can only be sampled");
            const options = if (kind.multisampled) .{ .sample = index } else .{ .lod = index };
            return emit(.sparse_fetch, sampling.Sparse(Texel), .{ self.withoutSampler(), at, options }).ifResident();
        }

        /// The extent of a level in texels, then the number of layers if it has them. A multisampled texture has only
        /// level 0. GLSL: `textureSize`.
        pub inline fn size(self: Self, level: i32) Size {
            if (kind.multisampled) return emit(.image_size, Size, .{self.withoutSampler()});
            return emit(.level_size, Size, .{ self.withoutSampler(), level });
        }

        /// How many levels of detail there are. GLSL: `textureQueryLevels`.
        pub inline fn levels(self: Self) i32 {
            return if (kind.multisampled) 1 else emit(.levels, i32, .{self.withoutSampler()});
        }

        /// How many samples each texel has. GLSL: `textureSamples`.
        pub inline fn samples(self: Self) i32 {
            return if (kind.multisampled) emit(.samples, i32, .{self.withoutSampler()}) else 1;
        }

        /// The level that `sample` would read, and the level of detail before clamping. GLSL: `textureQueryLod`.
        pub inline fn queryLod(self: Self, at: Gradient) @Vector(2, f32) {
            return emit(.query_lod, @Vector(2, f32), .{ self.withSampler(), at });
        }

        fn Sampled(comptime How: type) type {
            return if (@hasField(How, "compare")) f32 else Texel;
        }

        inline fn load(self: Self) Handle(kind) {
            return if (is_divergent) emit(.non_uniform, Handle(kind), .{self.handle.*}) else self.handle.*;
        }

        inline fn withSampler(self: Self) SampledImage(kind) {
            if (kind.multisampled) @compileError("a multisampled texture cannot be sampled; fetch from it");
            if (!kind.separate) return self.load();
            if (Paired == void) @compileError("a separate texture needs a sampler; call `.with(sampler)` first");
            return emit(.combine, SampledImage(kind), .{ self.load(), self.paired.* });
        }

        inline fn withoutSampler(self: Self) Image(kind) {
            return if (kind.separate) self.load() else emit(.image_of, Image(kind), .{self.load()});
        }
    };
}
