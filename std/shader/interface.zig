//! Declares what a shader shares with the host and with other stages. Each function returns a pointer.

const intrinsic = @import("../intrinsic.zig");

pub const Varying = struct {
    location: u32,
    interpolation: enum { smooth, flat, no_perspective } = .smooth,
    sampling: enum { center, centroid, sample } = .center,
};

pub const Binding = struct { set: u32 = 0, binding: u32 };
pub const StorageBinding = struct {
    set: u32 = 0,
    binding: u32,
    read_only: bool = false,
    /// Each access goes to the memory that all invocations see. A program's orderings imply this where they need it.
    coherent: bool = false,
};

/// The calling convention of a compute shader or a kernel with workgroups of this size.
pub fn compute(x: u32, y: u32, z: u32) @import("std").lang.CallingConvention {
    return .{ .spirv_kernel = .{ .x = x, .y = y, .z = z } };
}

pub inline fn input(comptime T: type, comptime name: []const u8, comptime options: Varying) *addrspace(.input) const T {
    return comptime varying(*addrspace(.input) const T, name, options);
}

pub inline fn output(comptime T: type, comptime name: []const u8, comptime options: Varying) *addrspace(.output) T {
    return comptime varying(*addrspace(.output) T, name, options);
}

pub inline fn uniform(comptime T: type, comptime name: []const u8, comptime at: Binding) *addrspace(.uniform) const T {
    return descriptor(*addrspace(.uniform) const T, name, at);
}

/// A storage buffer that holds the struct `T`.
pub inline fn storage(comptime T: type, comptime name: []const u8, comptime at: StorageBinding) Stored(T, at.read_only) {
    return coherentIf(at.coherent, descriptor(Stored(T, at.read_only), name, at));
}

/// A storage buffer of as many `Item`s as the host binds. Index it, slice it, or read its `.len`.
pub inline fn buffer(comptime Item: type, comptime name: []const u8, comptime at: StorageBinding) Stored(Items(Item), at.read_only) {
    return &storage(Buffer(Item), name, at).items;
}

pub inline fn pushConstants(comptime T: type, comptime name: []const u8) *addrspace(.push_constant) const T {
    return @extern(*addrspace(.push_constant) const T, .{ .name = name });
}

pub inline fn descriptor(comptime Pointer: type, comptime name: []const u8, comptime at: anytype) Pointer {
    return @extern(Pointer, .{ .name = name, .decoration = .{ .descriptor = .{ .set = at.set, .binding = at.binding } } });
}

pub inline fn coherentIf(comptime is_coherent: bool, comptime variable: anytype) @TypeOf(variable) {
    return if (is_coherent) intrinsic.qualified(variable, .coherent) else variable;
}

fn Stored(comptime T: type, comptime read_only: bool) type {
    return if (read_only) *addrspace(.storage_buffer) const T else *addrspace(.storage_buffer) T;
}

fn Items(comptime Item: type) type {
    return @SpirvType(.{ .runtime_array = Item });
}

fn Buffer(comptime Item: type) type {
    return extern struct { items: Items(Item) };
}

fn varying(comptime Pointer: type, comptime name: []const u8, comptime options: Varying) Pointer {
    var variable = @extern(Pointer, .{
        .name = name,
        .decoration = if (options.interpolation == .flat) .{ .flat = options.location } else .{ .location = options.location },
    });
    if (options.interpolation == .no_perspective) variable = intrinsic.qualified(variable, .no_perspective);
    return switch (options.sampling) {
        .center => variable,
        .centroid => intrinsic.qualified(variable, .centroid),
        .sample => intrinsic.qualified(variable, .sample),
    };
}
