//! Declares what a shader shares with the host and with other stages. Each function returns a pointer.

const external = @import("../intrinsic.zig").external;
const Length = @import("specialization.zig").Length;
const Convention = @import("std").lang.CallingConvention;

pub const Varying = struct {
    location: u32,
    /// The first of the location's four words that it takes.
    component: ?u32 = null,
    /// 1 for the second source of a blend.
    index: ?u32 = null,
    interpolation: enum { smooth, flat, no_perspective } = .smooth,
    sampling: enum { center, centroid, sample } = .center,
    /// The same expression gives the same bits in every shader.
    invariant: bool = false,
    /// There is one for a whole patch, and none for each vertex.
    patch: bool = false,
    /// There is one for each primitive of a mesh shader.
    per_primitive: bool = false,
    /// A fragment shader gets an array with the value at each vertex.
    per_vertex: bool = false,
};

pub const Binding = struct {
    set: u32 = 0,
    binding: u32,
    /// That of the runtime array which the variable is, or ends in.
    length: ?Length = null,
};

pub const StorageBinding = struct {
    set: u32 = 0,
    binding: u32,
    read_only: bool = false,
    /// Each access goes to the memory that all invocations see. A program's orderings imply this where they need it.
    coherent: bool = false,
    length: ?Length = null,
};

/// The calling convention of a compute shader or a kernel with workgroups of this size.
/// GLSL: `layout(local_size_x = x, local_size_y = y, local_size_z = z) in`.
pub fn compute(x: u32, y: u32, z: u32) Convention {
    return .{ .spirv_kernel = .{ .x = x, .y = y, .z = z } };
}

/// The calling convention of a fragment shader with options. GLSL: `layout(early_fragment_tests) in` and its like.
pub fn fragmentWith(options: Convention.SpirvFragmentOptions) Convention {
    return .{ .spirv_fragment = options };
}

/// Declares a vertex attribute, or a value from the stage before. Read it with `.*`. GLSL: `layout(location = n) in`.
pub inline fn input(comptime T: type, comptime name: []const u8, comptime options: Varying) *addrspace(.input) const T {
    return comptime varying(*addrspace(.input) const T, name, options);
}

/// Declares a colour, or a value for the next stage. Write it with `.*`. GLSL: `layout(location = n) out`.
pub inline fn output(comptime T: type, comptime name: []const u8, comptime options: Varying) *addrspace(.output) T {
    return comptime varying(*addrspace(.output) T, name, options);
}

/// Declares a uniform buffer that holds the `extern struct` `T`. GLSL: `uniform Block { ... } name`.
pub inline fn uniform(comptime T: type, comptime name: []const u8, comptime at: Binding) *addrspace(.uniform) const T {
    return descriptor(*addrspace(.uniform) const T, name, at);
}

/// Declares a storage buffer that holds the `extern struct` `T`. GLSL: `buffer Block { ... } name`.
pub inline fn storage(comptime T: type, comptime name: []const u8, comptime at: StorageBinding) Stored(T, at.read_only) {
    return descriptor(Stored(T, at.read_only), name, at);
}

/// A storage buffer of as many `Item`s as the host binds. Index it, slice it, or read its `.len`.
/// GLSL: `buffer Block { Item name[]; }`.
pub inline fn buffer(comptime Item: type, comptime name: []const u8, comptime at: StorageBinding) Stored(Items(Item), at.read_only) {
    return &storage(Buffer(Item), name, at).items;
}

/// Declares the block of push constants, an `extern struct`. GLSL: `layout(push_constant) uniform`.
pub inline fn pushConstants(comptime T: type, comptime name: []const u8) *addrspace(.push_constant) const T {
    return @extern(*addrspace(.push_constant) const T, .{ .name = name });
}

/// Workgroup memory with as many `Item`s as a specialization constant says. Index it, slice it, or read its `.len`.
/// GLSL: `shared Item name[length]`.
pub inline fn sharedArray(comptime Item: type, comptime name: []const u8, comptime length: Length) *addrspace(.shared) Items(Item) {
    return external(*addrspace(.shared) Items(Item), .{ .name = name }, .{ .length = length });
}

/// Several uniform buffers at one binding. Without a `count`, the host decides how many.
/// GLSL: `uniform Block { ... } name[count]`.
pub inline fn uniformArray(comptime T: type, comptime name: []const u8, comptime count: ?u32, comptime at: Binding) *addrspace(.uniform) const Array(count, T) {
    return descriptor(*addrspace(.uniform) const Array(count, T), name, at);
}

/// Several storage buffers at one binding, which may end in runtime arrays. Without a `count`, the host decides how
/// many. GLSL: `buffer Block { ... } name[count]`.
pub inline fn storageArray(comptime T: type, comptime name: []const u8, comptime count: ?u32, comptime at: StorageBinding) Stored(Array(count, T), at.read_only) {
    return descriptor(Stored(Array(count, T), at.read_only), name, at);
}

/// Several buffers of `Item`s at one binding, each with a field `items`. Without a `count`, the host decides how many.
/// GLSL: `buffer Block { Item items[]; } name[count]`.
pub inline fn bufferArray(comptime Item: type, comptime name: []const u8, comptime count: ?u32, comptime at: StorageBinding) Stored(Array(count, Buffer(Item)), at.read_only) {
    return storageArray(Buffer(Item), name, count, at);
}

pub inline fn descriptor(comptime Pointer: type, comptime name: []const u8, comptime at: anytype) Pointer {
    return external(Pointer, .{ .name = name, .decoration = .{ .descriptor = .{ .set = at.set, .binding = at.binding } } }, at);
}

pub fn Array(comptime count: ?u32, comptime Item: type) type {
    return if (count) |known| [known]Item else Items(Item);
}

/// A built-in variable that a shader reads.
pub inline fn builtInInput(comptime T: type, comptime name: []const u8) *addrspace(.input) const T {
    return @extern(*addrspace(.input) const T, .{ .name = name });
}

pub inline fn builtInOutput(comptime T: type, comptime name: []const u8) *addrspace(.output) T {
    return @extern(*addrspace(.output) T, .{ .name = name });
}

fn Stored(comptime T: type, comptime read_only: bool) type {
    return if (read_only) *addrspace(.storage_buffer) const T else *addrspace(.storage_buffer) T;
}

/// A runtime array, for the last field of a buffer. GLSL: `Item items[]`.
pub fn Items(comptime Item: type) type {
    return @SpirvType(.{ .runtime_array = Item });
}

fn Buffer(comptime Item: type) type {
    return extern struct { items: Items(Item) };
}

fn varying(comptime Pointer: type, comptime name: []const u8, comptime options: Varying) Pointer {
    return external(Pointer, .{
        .name = name,
        .decoration = if (options.interpolation == .flat) .{ .flat = options.location } else .{ .location = options.location },
    }, options);
}
