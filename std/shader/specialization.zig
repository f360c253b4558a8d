//! Values that the host may replace when it makes a pipeline.

const emit = @import("../intrinsic.zig").emit;

/// A specialization constant, as the length of an array. The compiler reads the fields in this order.
pub const Length = struct { id: u32, default: u32, name: []const u8 };

/// Declares a bool or a number that the host may replace, and that `.get()` reads.
/// GLSL: `layout(constant_id = n) const`.
pub fn constant(comptime T: type, comptime name: []const u8, comptime options: struct { id: u32, default: T }) type {
    switch (@typeInfo(T)) {
        .bool, .int, .float => {},
        else => @compileError("a specialization constant is a bool or a number, not '" ++ @typeName(T) ++ "'"),
    }
    return struct {
        /// The constant as the length of an array. GLSL: the `name` in `items[name]`.
        pub const length: Length = if (T == u32 and options.default > 0)
            .{ .id = options.id, .default = options.default, .name = name }
        else
            @compileError("a length is a 'u32' whose default is at least 1");

        /// The value that the host chose, or else the default. GLSL: the constant's `name`.
        pub inline fn get() T {
            return emit(.specialization, T, .{ options.default, options.id, name });
        }
    };
}

/// Lets the host choose the size of the entry point's workgroups, through `first_id` and the two ids after it. Returns
/// that size, which overrides the calling convention's. Before SPIR-V 1.6 a module has one such size, so all its entry
/// points with workgroups must make the same call. GLSL: `layout(local_size_x_id = n) in`.
pub inline fn workgroupSize(comptime first_id: u32, comptime default: [3]u32) @Vector(3, u32) {
    if (first_id > 0xffff_ffff - 2) @compileError("the size of a workgroup needs three ids");
    return emit(.workgroup_size, @Vector(3, u32), .{ default[0], default[1], default[2], first_id });
}
