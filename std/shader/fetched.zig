//! The images that a shader can only read unfiltered: uniform texel buffers, and the attachments of a subpass.

const descriptor = @import("interface.zig").descriptor;
const emit = @import("../intrinsic.zig").emit;
const shape = @import("shape.zig");

const BufferOptions = struct { set: u32 = 0, binding: u32, channel: type = f32 };

/// Declares a buffer of texels that the shader only reads. GLSL: `uniform textureBuffer`.
pub inline fn texelBuffer(comptime name: []const u8, comptime options: BufferOptions) TexelBuffer(options.channel) {
    return .{ .handle = descriptor(@FieldType(TexelBuffer(options.channel), "handle"), name, options) };
}

/// The type of every uniform texel buffer with such channels. GLSL: `textureBuffer`.
pub fn TexelBuffer(comptime Channel: type) type {
    return struct {
        handle: *addrspace(.constant) const Handle(.{ .sampled = Channel }, "buffer", false),

        /// The texel at an index. GLSL: `texelFetch`.
        pub inline fn fetch(self: @This(), at: i32) @Vector(4, Channel) {
            return emit(.fetch, @Vector(4, Channel), .{ self.handle.*, at });
        }

        /// How many texels there are. GLSL: `textureSize`.
        pub inline fn size(self: @This()) i32 {
            return emit(.image_size, i32, .{self.handle.*});
        }
    };
}

const InputOptions = struct {
    set: u32 = 0,
    binding: u32,
    /// Its position among the input attachments of the subpass.
    attachment: u32,
    channel: type = f32,
    multisampled: bool = false,
};

/// Declares an input attachment. GLSL: `layout(input_attachment_index = n) uniform subpassInput`.
pub inline fn subpassInput(comptime name: []const u8, comptime options: InputOptions) SubpassInput(options.channel, options.multisampled) {
    return .{ .handle = descriptor(@FieldType(SubpassInput(options.channel, options.multisampled), "handle"), name, options) };
}

/// The type of every input attachment with such channels. GLSL: `subpassInput` and `subpassInputMS`.
pub fn SubpassInput(comptime Channel: type, comptime multisampled: bool) type {
    return struct {
        handle: *addrspace(.constant) const Handle(.{ .storage = Channel }, "subpass", multisampled),

        const here: @Vector(2, i32) = .{ 0, 0 };

        /// The texel of this fragment. GLSL: `subpassLoad`.
        pub inline fn load(self: @This()) @Vector(4, Channel) {
            return emit(.image_read, @Vector(4, Channel), .{ self.handle.*, here });
        }

        /// One sample of this fragment's texel, in a multisampled attachment. GLSL: `subpassLoad(input, sample)`.
        pub inline fn loadSample(self: @This(), sample: i32) @Vector(4, Channel) {
            return emit(.image_read, @Vector(4, Channel), .{ self.handle.*, here, .{ .sample = sample } });
        }
    };
}

fn Handle(comptime usage: shape.Options.Usage, comptime dim: []const u8, comptime multisampled: bool) type {
    return shape.Extended(usage, dim, .{ .format = .unknown, .access = .unknown, .arrayed = false, .multisampled = multisampled });
}
