//! Sampled images and samplers.

const descriptor = @import("interface.zig").descriptor;
const shape = @import("shape.zig");

pub const Options = struct {
    set: u32 = 0,
    binding: u32,
    /// `f32`, `i32` or `u32`.
    channel: type = f32,
    dim: shape.Options.Dimensionality = .@"2d",
    arrayed: bool = false,
    multisampled: bool = false,
    depth: bool = false,
    /// A separate texture has no sampler until `with` gives it one. WebGPU has only this kind.
    separate: bool = false,
};

const SamplerHandle = @SpirvType(.sampler);
pub const Sampler = *addrspace(.constant) const SamplerHandle;

pub inline fn sampler(comptime name: []const u8, comptime at: @import("interface.zig").Binding) Sampler {
    return descriptor(Sampler, name, at);
}

pub inline fn texture(comptime name: []const u8, comptime options: Options) Texture(options, void, false) {
    return .{ .handle = descriptor(*addrspace(.constant) const Handle(options), name, options), .paired = {} };
}

/// Several textures at one binding. Without a `count`, the host decides how many.
pub inline fn textureArray(comptime name: []const u8, comptime count: ?u32, comptime options: Options) Array(count, options) {
    return .{ .handles = descriptor(@FieldType(Array(count, options), "handles"), name, options) };
}

fn Array(comptime count: ?u32, comptime options: Options) type {
    return struct {
        handles: *addrspace(.constant) const if (count) |known| [known]Handle(options) else @SpirvType(.{ .runtime_array = Handle(options) }),

        /// `index` must be the same throughout the draw or the workgroup.
        pub inline fn at(self: @This(), index: u32) Texture(options, void, false) {
            return .{ .handle = &self.handles[index], .paired = {} };
        }

        pub inline fn atNonUniform(self: @This(), index: u32) Texture(options, void, true) {
            return .{ .handle = &self.handles[index], .paired = {} };
        }
    };
}

fn Image(comptime options: Options) type {
    return @SpirvType(.{ .image = .{
        .usage = .{ .sampled = options.channel },
        .format = .unknown,
        .dim = options.dim,
        .depth = if (options.depth) .depth else .not_depth,
        .access = .unknown,
        .arrayed = options.arrayed,
        .multisampled = options.multisampled,
    } });
}

fn Handle(comptime options: Options) type {
    return if (options.separate) Image(options) else @SpirvType(.{ .sampled_image = Image(options) });
}

fn Texture(comptime options: Options, comptime Paired: type, comptime is_divergent: bool) type {
    return struct {
        handle: *addrspace(.constant) const Handle(options),
        paired: Paired,

        const Self = @This();
        pub const Texel = @Vector(4, options.channel);
        pub const Coordinate = shape.Coordinate(f32, options.dim, options.arrayed);
        pub const Position = shape.Coordinate(i32, options.dim, options.arrayed);
        pub const Size = shape.Size(options.dim, options.arrayed);
        const Gradient = shape.Coordinate(f32, options.dim, false);
        const Offset = shape.Coordinate(i32, options.dim, false);

        pub inline fn with(self: Self, filter: Sampler) Texture(options, Sampler, is_divergent) {
            if (!options.separate) @compileError("this texture has a sampler of its own; declare it with `.separate = true`");
            return .{ .handle = self.handle, .paired = filter };
        }

        /// Samples at the level of detail that the derivatives of `at` give.
        pub inline fn sample(self: Self, at: Coordinate) Texel {
            return self.emit(true, "OpImageSampleImplicitLod %Result %sampled %at", Texel, at, .{});
        }

        /// `how` may have `.bias`, `.lod`, or `.dx` and `.dy`; a comptime `.offset`; and `.compare`, a depth.
        pub inline fn sampleWith(self: Self, at: Coordinate, how: anytype) Sampled(@TypeOf(how)) {
            return self.emit(true, @import("sampling.zig").sample(@TypeOf(how), options), Sampled(@TypeOf(how)), at, how);
        }

        /// One channel of the four nearest texels. `how` may have a comptime `.channel` or `.compare`, and `.offset`.
        pub inline fn gather(self: Self, at: Coordinate, how: anytype) Texel {
            return self.emit(true, @import("sampling.zig").gather(@TypeOf(how), options), Texel, at, how);
        }

        /// One texel, unfiltered. `index` is the level, or in a multisampled texture the sample.
        pub inline fn fetch(self: Self, at: Position, index: i32) Texel {
            if (options.dim == .cube) @compileError("a cube can only be sampled");
            const operand = if (options.multisampled) "Sample" else "Lod";
            return self.emit(false, "OpImageFetch %Result %image %at " ++ operand ++ " %index", Texel, at, .{ .index = index });
        }

        /// A multisampled texture has only level 0.
        pub inline fn size(self: Self, level: i32) Size {
            const query = if (options.multisampled) "OpImageQuerySize %Result %image" else "OpImageQuerySizeLod %Result %image %at";
            return self.emit(false, query, Size, level, .{});
        }

        pub inline fn levels(self: Self) i32 {
            return if (options.multisampled) 1 else self.emit(false, "OpImageQueryLevels %Result %image", i32, 0, .{});
        }

        pub inline fn samples(self: Self) i32 {
            return if (options.multisampled) self.emit(false, "OpImageQuerySamples %Result %image", i32, 0, .{}) else 1;
        }

        /// The level that `sample` would read, and the level of detail before clamping.
        pub inline fn queryLod(self: Self, at: Gradient) @Vector(2, f32) {
            return self.emit(true, "OpImageQueryLod %Result %sampled %at", @Vector(2, f32), at, .{});
        }

        fn Sampled(comptime How: type) type {
            return if (@hasField(How, "compare")) f32 else Texel;
        }

        /// Defines `%sampled` if the instruction filters, and otherwise `%image`.
        fn loads(comptime filters: bool) []const u8 {
            if (filters and options.multisampled) @compileError("a multisampled texture cannot be sampled; fetch from it");
            if (filters and options.separate and Paired == void) @compileError("a separate texture needs a sampler; call `.with(sampler)` first");
            const text = if (options.separate)
                "%image = OpLoad %Image %handle\n" ++ if (filters) "%filter = OpLoad %Sampler %paired\n%sampled = OpSampledImage %Sampled %image %filter\n" else ""
            else
                "%sampled = OpLoad %Sampled %handle\n" ++ if (filters) "" else "%image = OpImage %Image %sampled\n";
            if (!is_divergent) return text;
            return text ++ "OpCapability SampledImageArrayNonUniformIndexing\nOpDecorate %handle NonUniform\n" ++
                (if (filters or !options.separate) "OpDecorate %sampled NonUniform\n" else "") ++
                (if (!filters or options.separate) "OpDecorate %image NonUniform\n" else "");
        }

        inline fn emit(self: Self, comptime filters: bool, comptime instruction: []const u8, comptime Result: type, at: anytype, how: anytype) Result {
            const How = @TypeOf(how);
            return asm volatile (loads(filters) ++ "%result = " ++ instruction
                : [result] "" (-> Result),
                : [Result] "t" (Result),
                  [Image] "t" (Image(options)),
                  [Sampled] "t" (@SpirvType(.{ .sampled_image = Image(options) })),
                  [Sampler] "t" (SamplerHandle),
                  [handle] "" (self.handle),
                  [paired] "" (if (Paired == void) 0 else self.paired),
                  [at] "" (at),
                  [index] "" (if (@hasField(How, "index")) how.index else 0),
                  [bias] "" (if (@hasField(How, "bias")) @as(f32, how.bias) else 0),
                  [lod] "" (if (@hasField(How, "lod")) @as(f32, how.lod) else 0),
                  [dx] "" (if (@hasField(How, "dx")) @as(Gradient, how.dx) else 0),
                  [dy] "" (if (@hasField(How, "dy")) @as(Gradient, how.dy) else 0),
                  [compare] "" (if (@hasField(How, "compare")) @as(f32, how.compare) else 0),
                  [offset] "" (if (@hasField(How, "offset")) @as(Offset, how.offset) else 0),
                  [channel] "" (if (@hasField(How, "channel")) @as(u32, @as(u2, how.channel)) else 0),
            );
        }
    };
}
