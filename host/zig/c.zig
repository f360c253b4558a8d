//! The declarations of `zspv.h`, which gives their contracts.

pub const api_version = 1;

pub const Status = enum(c_uint) { ok, program, argument, bug, unavailable, unsupported, timed_out, device, _ };

pub extern fn zspv_api_version() u32;
pub extern fn zspv_version() [*:0]const u8;
pub extern fn zspv_last_error() [*:0]const u8;

pub const Compilation = opaque {};
pub const ReadFn = fn (context: ?*anyopaque, path: [*:0]const u8, bytes: *?*const anyopaque, size: *usize) callconv(.c) bool;

pub extern fn zspv_compile(
    arguments: [*]const [*:0]const u8,
    argument_count: usize,
    read: ?*const ReadFn,
    context: ?*anyopaque,
    result: *?*Compilation,
) Status;
pub extern fn zspv_compilation_words(compilation: ?*const Compilation) ?[*]const u32;
pub extern fn zspv_compilation_word_count(compilation: ?*const Compilation) usize;
pub extern fn zspv_compilation_messages(compilation: ?*const Compilation) [*:0]const u8;
pub extern fn zspv_compilation_diagnostics(compilation: ?*const Compilation) [*:0]const u8;
pub extern fn zspv_compilation_file(compilation: ?*const Compilation, index: usize) ?[*:0]const u8;
pub extern fn zspv_compilation_free(compilation: ?*Compilation) void;
pub extern fn zspv_reflect(words: [*]const u32, word_count: usize, json: *?[*:0]u8) Status;
pub extern fn zspv_string_free(string: ?[*:0]u8) void;

pub const Device = opaque {};
pub const Buffer = opaque {};
pub const Kernel = opaque {};
pub const Constant = extern struct { id: u32, value: *const anyopaque, size: usize };
pub const Binding = extern struct { set: u32, binding: u32, buffer: *Buffer };

pub extern fn zspv_device_open(selector: ?[*:0]const u8, result: *?*Device) Status;
pub extern fn zspv_device_name(device: *const Device) [*:0]const u8;
pub extern fn zspv_device_free(device: ?*Device) void;

pub extern fn zspv_buffer_create(device: *Device, size: usize, result: *?*Buffer) Status;
pub extern fn zspv_buffer_write(buffer: *Buffer, offset: usize, bytes: *const anyopaque, size: usize) Status;
pub extern fn zspv_buffer_read(buffer: *Buffer, offset: usize, bytes: *anyopaque, size: usize) Status;
pub extern fn zspv_buffer_address(buffer: *Buffer, address: *u64) Status;
pub extern fn zspv_buffer_free(buffer: ?*Buffer) void;

pub extern fn zspv_kernel_create(
    device: *Device,
    words: [*]const u32,
    word_count: usize,
    entry_point: [*:0]const u8,
    constants: [*]const Constant,
    constant_count: usize,
    result: *?*Kernel,
) Status;
pub extern fn zspv_kernel_workgroup_size(kernel: *const Kernel, axis: u32) u32;
pub extern fn zspv_kernel_dispatch(
    kernel: *Kernel,
    groups: *const [3]u32,
    bindings: [*]const Binding,
    binding_count: usize,
    push_constants: ?*const anyopaque,
    push_size: usize,
    timeout_ms: u32,
) Status;
pub extern fn zspv_kernel_free(kernel: ?*Kernel) void;
