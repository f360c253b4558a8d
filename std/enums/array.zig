//! An array with an item for each value of an enum.

const enums = @import("../enums.zig");

pub fn EnumArray(comptime E: type, comptime V: type) type {
    return struct {
        values: [len]Value,

        const Self = @This();
        pub const Indexer = enums.EnumIndexer(E);
        pub const Key = E;
        pub const Value = V;
        pub const len = Indexer.count;
        pub const Entry = struct { key: Key, value: *Value };

        pub fn init(init_values: enums.EnumFieldStruct(E, Value, null)) Self {
            return initDefault(null, init_values);
        }

        pub fn initDefault(comptime default: ?Value, init_values: enums.EnumFieldStruct(E, Value, default)) Self {
            var result = if (default) |value| initFill(value) else initUndefined();
            inline for (@typeInfo(E).@"enum".field_names) |name| result.set(@field(E, name), @field(init_values, name));
            return result;
        }

        pub fn initUndefined() Self {
            return .{ .values = undefined };
        }

        pub fn initFill(v: Value) Self {
            return .{ .values = @splat(v) };
        }

        pub fn get(self: Self, key: Key) Value {
            return self.values[Indexer.indexOf(key)];
        }

        pub fn getPtr(self: *Self, key: Key) *Value {
            return &self.values[Indexer.indexOf(key)];
        }

        pub fn getPtrConst(self: *const Self, key: Key) *const Value {
            return &self.values[Indexer.indexOf(key)];
        }

        pub fn set(self: *Self, key: Key, value: Value) void {
            self.values[Indexer.indexOf(key)] = value;
        }

        pub fn iterator(self: *Self) Iterator {
            return .{ .values = &self.values };
        }

        pub const Iterator = struct {
            index: usize = 0,
            values: *[len]Value,

            pub fn next(self: *Iterator) ?Entry {
                if (self.index == len) return null;
                defer self.index += 1;
                return .{ .key = Indexer.keyForIndex(self.index), .value = &self.values[self.index] };
            }
        };
    };
}
