//! A map from some of the values of an enum.

const bit_set = @import("../bit_set.zig");
const enums = @import("../enums.zig");

pub fn EnumMap(comptime E: type, comptime V: type) type {
    return struct {
        bits: Bits = .empty,
        values: [len]Value = undefined,

        const Self = @This();
        const Bits = bit_set.Static(len);
        pub const Indexer = enums.EnumIndexer(E);
        pub const Key = E;
        pub const Value = V;
        pub const len = Indexer.count;
        pub const Entry = struct { key: Key, value: *Value };
        pub const empty: Self = .{};

        pub fn init(init_values: enums.EnumFieldStruct(E, ?Value, @as(?Value, null))) Self {
            var result: Self = .empty;
            inline for (@typeInfo(E).@"enum".field_names) |name| if (@field(init_values, name)) |value| result.put(@field(E, name), value);
            return result;
        }

        pub fn initFull(value: Value) Self {
            return .{ .bits = .full, .values = @splat(value) };
        }

        pub fn initFullWith(init_values: enums.EnumFieldStruct(E, Value, null)) Self {
            return .{ .bits = .full, .values = enums.EnumArray(E, V).init(init_values).values };
        }

        pub fn count(self: *const Self) usize {
            return self.bits.count();
        }

        pub fn contains(self: *const Self, key: Key) bool {
            return self.bits.isSet(Indexer.indexOf(key));
        }

        pub fn get(self: *const Self, key: Key) ?Value {
            return if (self.contains(key)) self.values[Indexer.indexOf(key)] else null;
        }

        pub fn getAssertContains(self: *const Self, key: Key) Value {
            return self.get(key).?;
        }

        pub fn getPtr(self: *Self, key: Key) ?*Value {
            return if (self.contains(key)) &self.values[Indexer.indexOf(key)] else null;
        }

        pub fn put(self: *Self, key: Key, value: Value) void {
            self.bits.set(Indexer.indexOf(key));
            self.values[Indexer.indexOf(key)] = value;
        }

        pub fn fetchPut(self: *Self, key: Key, value: Value) ?Value {
            const old = self.get(key);
            self.put(key, value);
            return old;
        }

        pub fn remove(self: *Self, key: Key) void {
            self.bits.unset(Indexer.indexOf(key));
        }

        pub fn fetchRemove(self: *Self, key: Key) ?Value {
            const old = self.get(key);
            self.remove(key);
            return old;
        }

        pub fn iterator(self: *Self) Iterator {
            return .{ .inner = self.bits.iterator(.{}), .values = &self.values };
        }

        pub const Iterator = struct {
            inner: Bits.Iterator(.{}),
            values: *[len]Value,

            pub fn next(self: *Iterator) ?Entry {
                const index = self.inner.next() orelse return null;
                return .{ .key = Indexer.keyForIndex(index), .value = &self.values[index] };
            }
        };
    };
}
