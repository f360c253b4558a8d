//! A set of the values of an enum.

const bit_set = @import("../bit_set.zig");
const enums = @import("../enums.zig");

/// Has a bit for each key. Whatever takes two sets is written in terms of `combine` and `eql`.
pub fn EnumSet(comptime E: type) type {
    return struct {
        bits: Members = .empty,

        pub const Indexer = enums.EnumIndexer(E);
        pub const Key = E;
        pub const len = Indexer.count;
        pub const empty: Set = .{};
        pub const full: Set = .{ .bits = .full };
        const Set = @This();
        const Members = bit_set.Static(len);
        const bitOf = Indexer.indexOf;

        pub fn init(flags: enums.EnumFieldStruct(E, bool, false)) Set {
            var set = empty;
            inline for (@typeInfo(E).@"enum".field_names) |name| set.setPresent(@field(E, name), @field(flags, name));
            return set;
        }

        pub fn initOne(key: E) Set {
            var set = empty;
            set.insert(key);
            return set;
        }

        pub fn initMany(keys: []const E) Set {
            var set = empty;
            for (keys) |key| set.setPresent(key, true);
            return set;
        }

        pub fn count(set: Set) usize {
            return set.bits.count();
        }

        pub fn contains(set: Set, key: E) bool {
            return set.bits.isSet(bitOf(key));
        }

        pub fn setPresent(set: *Set, key: E, present: bool) void {
            set.bits.setValue(bitOf(key), present);
        }

        pub fn insert(set: *Set, key: E) void {
            set.setPresent(key, true);
        }

        pub fn remove(set: *Set, key: E) void {
            set.setPresent(key, false);
        }

        pub fn toggle(set: *Set, key: E) void {
            set.bits.toggle(bitOf(key));
        }

        inline fn combine(comptime operation: fn (Members, Members) Members, left: Set, right: Set) Set {
            return .{ .bits = operation(left.bits, right.bits) };
        }

        pub fn unionWith(set: Set, other: Set) Set {
            return combine(Members.unionWith, set, other);
        }

        pub fn intersectWith(set: Set, other: Set) Set {
            return combine(Members.intersectWith, set, other);
        }

        pub fn xorWith(set: Set, other: Set) Set {
            return combine(Members.xorWith, set, other);
        }

        pub fn differenceWith(set: Set, other: Set) Set {
            return set.intersectWith(other.complement());
        }

        pub fn complement(set: Set) Set {
            return set.xorWith(full);
        }

        pub fn setUnion(set: *Set, other: Set) void {
            set.* = set.unionWith(other);
        }

        pub fn setIntersection(set: *Set, other: Set) void {
            set.* = set.intersectWith(other);
        }

        pub fn toggleSet(set: *Set, other: Set) void {
            set.* = set.xorWith(other);
        }

        pub fn toggleAll(set: *Set) void {
            set.* = set.complement();
        }

        pub fn eql(set: Set, other: Set) bool {
            return Members.eql(set.bits, other.bits);
        }

        pub fn subsetOf(set: Set, other: Set) bool {
            return set.intersectWith(other).eql(set);
        }

        pub fn supersetOf(set: Set, other: Set) bool {
            return other.subsetOf(set);
        }

        /// Visits the keys that the set has now, in the order of their integers.
        pub fn iterator(set: *const Set) Iterator {
            return .{ .unvisited = set.bits };
        }

        pub const Iterator = struct {
            unvisited: Members,

            pub fn next(walk: *Iterator) ?E {
                const bit = walk.unvisited.toggleFirstSet() orelse return null;
                return Indexer.keyForIndex(bit);
            }
        };
    };
}
