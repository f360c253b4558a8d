//! An array with an item for each value of an enum.

const enums = @import("../enums.zig");

pub fn EnumArray(comptime E: type, comptime V: type) type {
    return struct {
        values: [len]V,

        pub const Indexer = enums.EnumIndexer(E);
        pub const Key = E;
        pub const Value = V;
        pub const len = Indexer.count;
        pub const Entry = struct { key: E, value: *V };
        const Array = @This();
        const slot = Indexer.indexOf;

        pub fn initUndefined() Array {
            return .{ .values = undefined };
        }

        pub fn initFill(value: V) Array {
            return .{ .values = @splat(value) };
        }

        pub fn init(items: enums.EnumFieldStruct(E, V, null)) Array {
            return initUndefined().withNamed(items);
        }

        /// The default is also the item of every value that has no name.
        pub fn initDefault(comptime default: ?V, items: enums.EnumFieldStruct(E, V, default)) Array {
            return initFill(default orelse return init(items)).withNamed(items);
        }

        /// A copy in which each named value has the field of that name as its item.
        fn withNamed(array: Array, items: anytype) Array {
            var copy = array;
            inline for (@typeInfo(E).@"enum".field_names) |name| copy.set(@field(E, name), @field(items, name));
            return copy;
        }

        pub fn get(array: Array, key: E) V {
            return array.values[slot(key)];
        }

        pub fn set(array: *Array, key: E, value: V) void {
            array.values[slot(key)] = value;
        }

        pub fn getPtr(array: *Array, key: E) *V {
            return &array.values[slot(key)];
        }

        pub fn getPtrConst(array: *const Array, key: E) *const V {
            return &array.values[slot(key)];
        }

        /// Visits the keys in the order of their integers.
        pub fn iterator(array: *Array) Iterator {
            return .{ .array = array, .visited = 0 };
        }

        pub const Iterator = struct {
            array: *Array,
            visited: usize,

            pub fn next(walk: *Iterator) ?Entry {
                const index = walk.visited;
                if (len == 0 or index == len) return null;
                walk.visited = index + 1;
                return .{ .key = Indexer.keyForIndex(index), .value = &walk.array.values[index] };
            }
        };
    };
}
