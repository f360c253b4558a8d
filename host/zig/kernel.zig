//! A compute shader on a device, and the checks of its arguments.

const std = @import("std");
const Buffer = @import("buffer.zig").Buffer;
const c = @import("c.zig");
const errors = @import("errors.zig");
const layout = @import("layout.zig");
const Error = errors.Error;

/// `module` is what `zspv reflect --zig` wrote.
pub fn Kernel(comptime module: type, comptime entry_point: @EnumLiteral()) type {
    const entry = member(module.entry_points, @tagName(entry_point), "entry point");
    if (entry.stage != .compute) @compileError("'" ++ entry.name ++ "' is not a compute shader for Vulkan");
    return struct {
        handle: *c.Kernel,
        timeout_ms: u32,

        const Self = @This();

        /// `words` may be a later build of the module, as for a reload. Nothing checks that its types are the same.
        pub fn init(device: *c.Device, words: []const u32, constants: anytype, timeout_ms: u32) Error!Self {
            const names = comptime fieldNames(@TypeOf(constants));
            var values: [names.len]u64 = undefined;
            var given: [names.len]c.Constant = undefined;
            inline for (names, &values, &given) |name, *storage, *constant| {
                const declared = comptime member(module.specialization_constants, name, "specialization constant");
                constant.* = specialize(declared.id, @as(@TypeOf(declared.default), @field(constants, name)), storage);
            }
            var handle: ?*c.Kernel = null;
            try errors.check(c.zspv_kernel_create(device, words.ptr, words.len, entry.name, &given, given.len, &handle));
            return .{ .handle = handle.?, .timeout_ms = timeout_ms };
        }

        pub fn deinit(kernel: Self) void {
            c.zspv_kernel_free(kernel.handle);
        }

        /// Runs enough workgroups for so many invocations along each axis, and waits. `invocations` is a number, or a
        /// tuple of up to three. The last workgroup may have more, which the kernel must leave idle.
        pub fn run(kernel: Self, invocations: anytype, arguments: anytype) Error!void {
            const is_number = @typeInfo(@TypeOf(invocations)) == .int or @TypeOf(invocations) == comptime_int;
            var groups: [3]u32 = @splat(1);
            inline for (if (is_number) .{invocations} else invocations, 0..) |count, axis| {
                const size = @max(c.zspv_kernel_workgroup_size(kernel.handle, axis), 1);
                const needed = @divCeil(@as(u64, count), size);
                groups[axis] = std.math.cast(u32, needed) orelse return error.Unsupported;
            }
            return kernel.dispatch(groups, arguments);
        }

        /// Runs so many workgroups, and waits. `arguments` has a field for each buffer, and one for the push constants.
        /// An array of descriptors takes an array, a tuple or a slice of buffers.
        pub fn dispatch(kernel: Self, groups: [3]u32, arguments: anytype) Error!void {
            const Arguments = @TypeOf(arguments);
            comptime checkNames(Arguments);
            var bindings: std.ArrayList(c.Binding) = .empty;
            defer bindings.deinit(std.heap.c_allocator);
            inline for (entry.resources) |name| {
                if (@hasField(Arguments, name)) try bind(&bindings, name, @field(arguments, name));
            }
            const block = if (entry.push_constants) |name|
                layout.convert(@field(module.push_constants, name), @field(arguments, name), name)
            else
                [0]u8{};
            const items, const size = .{ bindings.items, @sizeOf(@TypeOf(block)) };
            try errors.check(c.zspv_kernel_dispatch(kernel.handle, &groups, items.ptr, items.len, &block, size, kernel.timeout_ms));
        }

        /// What only another entry point of the module uses may be given too.
        fn checkNames(comptime Arguments: type) void {
            for (fieldNames(Arguments)) |name| {
                if (!@hasField(@TypeOf(module.push_constants), name)) _ = member(module.resources, name, "resource");
            }
            for (entry.resources) |name| {
                if (!isBound(Arguments, @field(module.resources, name))) missing(name);
            }
            if (entry.push_constants) |name| if (!@hasField(Arguments, name)) missing(name);
        }

        /// Variables may share a binding, and any one of them then stands for all.
        fn isBound(comptime Arguments: type, comptime wanted: module.Resource) bool {
            for (entry.resources) |name| {
                const other = @field(module.resources, name);
                if (@hasField(Arguments, name) and other.set == wanted.set and other.binding == wanted.binding) return true;
            }
            return false;
        }

        fn missing(comptime name: []const u8) noreturn {
            @compileError("'" ++ entry.name ++ "' needs the argument '" ++ name ++ "'");
        }

        fn bind(bindings: *std.ArrayList(c.Binding), comptime name: []const u8, given: anytype) Error!void {
            const Given = @TypeOf(given);
            const resource = comptime @field(module.resources, name);
            if (!@hasField(@TypeOf(module.buffers), name)) @compileError("'" ++ name ++ "' is not a buffer, and a kernel here takes only those");
            if (comptime isBuffer(Given)) {
                comptime layout.checkBuffer(Given.Contents, @field(module.buffers, name), name);
                return bindings.append(std.heap.c_allocator, .{ .set = resource.set, .binding = resource.binding, .buffer = given.handle });
            }
            if (resource.count == 1 or !comptime isSequence(Given)) notBuffer(name, Given);
            if (@typeInfo(Given) == .pointer) {
                for (given) |item| try bind(bindings, name, item);
            } else {
                inline for (given) |item| try bind(bindings, name, item);
            }
        }
    };
}

fn isBuffer(comptime T: type) bool {
    return @typeInfo(T) == .@"struct" and @hasDecl(T, "Contents") and T == Buffer(T.Contents);
}

fn isSequence(comptime T: type) bool {
    return switch (@typeInfo(T)) {
        .array, .pointer => true,
        .@"struct" => |info| info.is_tuple,
        else => false,
    };
}

fn notBuffer(comptime name: []const u8, comptime Given: type) noreturn {
    @compileError("'" ++ name ++ "' takes a 'zspv.Buffer', not '" ++ @typeName(Given) ++ "'");
}

/// Puts a value in `storage`, as Vulkan takes it.
fn specialize(id: u32, value: anytype, storage: *u64) c.Constant {
    const stored = if (@TypeOf(value) == bool) @as(u32, @intFromBool(value)) else value;
    @as(*@TypeOf(stored), @ptrCast(storage)).* = stored;
    return .{ .id = id, .value = storage, .size = @sizeOf(@TypeOf(stored)) };
}

fn fieldNames(comptime T: type) []const [:0]const u8 {
    return @typeInfo(T).@"struct".field_names;
}

/// A field of one of the module's tables.
fn member(comptime table: anytype, comptime name: []const u8, comptime what: []const u8) Member(@TypeOf(table), name, what) {
    return @field(table, name);
}

fn Member(comptime Table: type, comptime name: []const u8, comptime what: []const u8) type {
    if (@hasField(Table, name)) return @FieldType(Table, name);
    var known: []const u8 = "";
    for (fieldNames(Table), 0..) |other, index| known = known ++ (if (index == 0) "; it has '" else ", '") ++ other ++ "'";
    @compileError("the module has no " ++ what ++ " '" ++ name ++ "'" ++ known);
}
