//! A set of the values of an enum.

const bit_set = @import("../bit_set.zig");
const enums = @import("../enums.zig");

pub fn EnumSet(comptime E: type) type {
    return struct {
        bits: Bits = .empty,

        const Self = @This();
        const Bits = bit_set.Static(len);
        pub const Indexer = enums.EnumIndexer(E);
        pub const Key = E;
        pub const len = Indexer.count;
        pub const empty: Self = .{ .bits = .empty };
        pub const full: Self = .{ .bits = .full };

        pub fn init(init_values: enums.EnumFieldStruct(E, bool, false)) Self {
            var result: Self = .empty;
            inline for (@typeInfo(E).@"enum".field_names) |name| result.setPresent(@field(E, name), @field(init_values, name));
            return result;
        }

        pub fn initMany(keys: []const Key) Self {
            var result: Self = .empty;
            for (keys) |key| result.insert(key);
            return result;
        }

        pub fn initOne(key: Key) Self {
            return initMany(&.{key});
        }

        pub fn count(self: Self) usize {
            return self.bits.count();
        }

        pub fn contains(self: Self, key: Key) bool {
            return self.bits.isSet(Indexer.indexOf(key));
        }

        pub fn insert(self: *Self, key: Key) void {
            self.bits.set(Indexer.indexOf(key));
        }

        pub fn remove(self: *Self, key: Key) void {
            self.bits.unset(Indexer.indexOf(key));
        }

        pub fn toggle(self: *Self, key: Key) void {
            self.bits.toggle(Indexer.indexOf(key));
        }

        pub fn setPresent(self: *Self, key: Key, present: bool) void {
            self.bits.setValue(Indexer.indexOf(key), present);
        }

        pub fn toggleAll(self: *Self) void {
            self.bits.toggleAll();
        }

        pub fn toggleSet(self: *Self, other: Self) void {
            self.bits.toggleSet(other.bits);
        }

        pub fn setUnion(self: *Self, other: Self) void {
            self.bits.setUnion(other.bits);
        }

        pub fn setIntersection(self: *Self, other: Self) void {
            self.bits.setIntersection(other.bits);
        }

        pub fn eql(self: Self, other: Self) bool {
            return self.bits.eql(other.bits);
        }

        pub fn subsetOf(self: Self, other: Self) bool {
            return self.bits.subsetOf(other.bits);
        }

        pub fn supersetOf(self: Self, other: Self) bool {
            return self.bits.supersetOf(other.bits);
        }

        pub fn unionWith(self: Self, other: Self) Self {
            return .{ .bits = self.bits.unionWith(other.bits) };
        }

        pub fn intersectWith(self: Self, other: Self) Self {
            return .{ .bits = self.bits.intersectWith(other.bits) };
        }

        pub fn xorWith(self: Self, other: Self) Self {
            return .{ .bits = self.bits.xorWith(other.bits) };
        }

        pub fn differenceWith(self: Self, other: Self) Self {
            return .{ .bits = self.bits.differenceWith(other.bits) };
        }

        pub fn complement(self: Self) Self {
            return .{ .bits = self.bits.complement() };
        }

        pub fn iterator(self: *const Self) Iterator {
            return .{ .inner = self.bits.iterator(.{}) };
        }

        pub const Iterator = struct {
            inner: Bits.Iterator(.{}),

            pub fn next(self: *Iterator) ?Key {
                return Indexer.keyForIndex(self.inner.next() orelse return null);
            }
        };
    };
}
