//! Typed memory on a device.

const Address = @import("shader").Address;
const c = @import("c.zig");
const errors = @import("errors.zig");
const layout = @import("layout.zig");
const Error = errors.Error;

/// Items of `T`. If `T` is a struct that ends in an array of length 0, it is one header, and the items are that array's.
pub fn Buffer(comptime T: type) type {
    return struct {
        handle: *c.Buffer,
        /// The number of items.
        len: usize,

        const Self = @This();
        pub const Contents = T;
        pub const Item = if (tail) |array| array.Item else T;
        const tail = layout.runtimeArray(T);
        const header_size = if (tail) |array| array.offset else 0;

        pub fn init(device: *c.Device, len: usize) Error!Self {
            var handle: ?*c.Buffer = null;
            try errors.check(c.zspv_buffer_create(device, offsetOf(len), &handle));
            return .{ .handle = handle.?, .len = len };
        }

        pub fn deinit(buffer: Self) void {
            c.zspv_buffer_free(buffer.handle);
        }

        /// Replaces the items from `first` on.
        pub fn write(buffer: Self, first: usize, items: []const Item) Error!void {
            try errors.check(c.zspv_buffer_write(buffer.handle, offsetOf(first), items.ptr, items.len * @sizeOf(Item)));
        }

        /// Fills `items` with those from `first` on.
        pub fn read(buffer: Self, first: usize, items: []Item) Error!void {
            try errors.check(c.zspv_buffer_read(buffer.handle, offsetOf(first), items.ptr, items.len * @sizeOf(Item)));
        }

        pub fn writeHeader(buffer: Self, header: T) Error!void {
            comptime requireHeader();
            try errors.check(c.zspv_buffer_write(buffer.handle, 0, &header, header_size));
        }

        pub fn readHeader(buffer: Self) Error!T {
            comptime requireHeader();
            var header: T = undefined;
            try errors.check(c.zspv_buffer_read(buffer.handle, 0, &header, header_size));
            return header;
        }

        /// That of the first item. It holds for as long as the buffer lives.
        pub fn address(buffer: Self) Error!Address(Item) {
            var bits: u64 = undefined;
            try errors.check(c.zspv_buffer_address(buffer.handle, &bits));
            return .{ .bits = bits + header_size };
        }

        /// No buffer reaches a saturated offset, so the C API refuses it.
        fn offsetOf(index: usize) usize {
            return header_size +| index *| @sizeOf(Item);
        }

        fn requireHeader() void {
            if (tail == null) @compileError("'" ++ @typeName(T) ++ "' does not end in an array of length 0, so it is no header");
        }
    };
}
