//! Runs kernels on a Vulkan device, with the types that `zspv reflect --zig` gives them.
//!
//! Any thread may use any object, and objects may be freed in any order.

const std = @import("std");
const errors = @import("errors.zig");
const kernels = @import("kernel.zig");

/// The C API, which can also compile at run time.
pub const c = @import("c.zig");
pub const Error = errors.Error;
pub const lastError = errors.lastError;
pub const Buffer = @import("buffer.zig").Buffer;
pub const Kernel = kernels.Kernel;

pub const Device = struct {
    handle: *c.Device,
    timeout_ms: u32,

    pub const Options = struct {
        /// A position in the driver's list, part of a name, or "interpreter". By default, the best device.
        selector: ?[:0]const u8 = null,
        /// How long to wait for a dispatch; 0 is for ever.
        timeout_ms: u32 = 0,
    };

    pub fn open(options: Options) Error!Device {
        if (c.zspv_api_version() != c.api_version) @panic("zspv's C library is of another version than its Zig package");
        var handle: ?*c.Device = null;
        try errors.check(c.zspv_device_open(if (options.selector) |selector| selector.ptr else null, &handle));
        return .{ .handle = handle.?, .timeout_ms = options.timeout_ms };
    }

    pub fn deinit(device: Device) void {
        c.zspv_device_free(device.handle);
    }

    pub fn name(device: Device) [:0]const u8 {
        return std.mem.span(c.zspv_device_name(device.handle));
    }

    /// A buffer of so many items, whose bytes are all zero.
    pub fn alloc(device: Device, comptime T: type, len: usize) Error!Buffer(T) {
        return .init(device.handle, len);
    }

    /// A buffer with a copy of these items.
    pub fn upload(device: Device, comptime T: type, items: []const Buffer(T).Item) Error!Buffer(T) {
        const buffer = try device.alloc(T, items.len);
        errdefer buffer.deinit();
        try buffer.write(0, items);
        return buffer;
    }

    /// Prepares a compute shader of a module. `constants` has a field for each specialization constant to set.
    pub fn load(
        device: Device,
        comptime module: type,
        comptime entry_point: @EnumLiteral(),
        constants: anytype,
    ) Error!Kernel(module, entry_point) {
        return .init(device.handle, &module.words, constants, device.timeout_ms);
    }
};
