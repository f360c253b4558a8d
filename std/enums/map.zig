//! A map from some of the values of an enum.

const bit_set = @import("../bit_set.zig");
const enums = @import("../enums.zig");

/// Has a slot for every key, and a bit that says whether the slot is filled.
pub fn EnumMap(comptime E: type, comptime V: type) type {
    return struct {
        bits: Filled = .empty,
        values: [len]V = undefined,

        pub const Indexer = enums.EnumIndexer(E);
        pub const Key = E;
        pub const Value = V;
        pub const len = Indexer.count;
        pub const Entry = struct { key: E, value: *V };
        pub const empty: Map = .{};
        const Map = @This();
        const Filled = bit_set.Static(len);

        pub fn init(items: enums.EnumFieldStruct(E, ?V, @as(?V, null))) Map {
            var map = empty;
            inline for (@typeInfo(E).@"enum".field_names) |name| if (@field(items, name)) |item| map.put(@field(E, name), item);
            return map;
        }

        pub fn initFull(value: V) Map {
            return filledFrom(.initFill(value));
        }

        pub fn initFullWith(items: enums.EnumFieldStruct(E, V, null)) Map {
            return filledFrom(.init(items));
        }

        fn filledFrom(array: enums.EnumArray(E, V)) Map {
            return .{ .bits = .full, .values = array.values };
        }

        pub fn count(map: *const Map) usize {
            return map.bits.count();
        }

        pub fn contains(map: *const Map, key: E) bool {
            const slot = Indexer.indexOf(key);
            return map.bits.isSet(slot);
        }

        pub fn get(map: *const Map, key: E) ?V {
            const slot = Indexer.indexOf(key);
            return if (map.bits.isSet(slot)) map.values[slot] else null;
        }

        pub fn getPtr(map: *Map, key: E) ?*V {
            const slot = Indexer.indexOf(key);
            return if (map.bits.isSet(slot)) &map.values[slot] else null;
        }

        pub fn getAssertContains(map: *const Map, key: E) V {
            return map.get(key).?;
        }

        pub fn put(map: *Map, key: E, value: V) void {
            const slot = Indexer.indexOf(key);
            map.values[slot] = value;
            map.bits.set(slot);
        }

        pub fn remove(map: *Map, key: E) void {
            const slot = Indexer.indexOf(key);
            map.bits.unset(slot);
        }

        /// Returns what the key had before.
        pub fn fetchPut(map: *Map, key: E, value: V) ?V {
            const before = map.get(key);
            map.put(key, value);
            return before;
        }

        /// Returns what the key had before.
        pub fn fetchRemove(map: *Map, key: E) ?V {
            const before = map.get(key);
            map.remove(key);
            return before;
        }

        /// Visits the keys that the map has now, in the order of their integers.
        pub fn iterator(map: *Map) Iterator {
            return .{ .slots = &map.values, .unvisited = map.bits };
        }

        pub const Iterator = struct {
            slots: *[len]V,
            unvisited: Filled,

            pub fn next(walk: *Iterator) ?Entry {
                if (len == 0) return null;
                const slot = walk.unvisited.toggleFirstSet() orelse return null;
                return .{ .key = Indexer.keyForIndex(slot), .value = &walk.slots[slot] };
            }
        };
    };
}
