//! Sets of small integers, with a fixed capacity.

const Log2Int = @import("math/integer.zig").Log2Int;

pub const StaticBitSet = Static;
pub const IntegerBitSet = Integer;
pub const ArrayBitSet = Array;

/// The indices from `start` up to but not including `end`.
pub const Range = struct { start: usize, end: usize };

pub const IteratorOptions = struct {
    kind: Type = .set,
    direction: Direction = .forward,

    pub const Type = enum { set, unset };
    pub const Direction = enum { forward, reverse };
};

/// The better of `Integer` and `Array` for this size.
pub fn Static(comptime size: usize) type {
    return if (size <= @bitSizeOf(usize)) Integer(size) else Array(usize, size);
}

/// A set in one integer.
pub fn Integer(comptime size: u16) type {
    return packed struct(@Int(.unsigned, size)) {
        mask: MaskInt,

        pub const MaskInt = @Int(.unsigned, size);
        pub const empty: Self = .{ .mask = 0 };
        pub const full: Self = .{ .mask = (1 << size) - 1 };
        const word_count = @min(size, 1);

        fn word(self: Self, _: usize) MaskInt {
            return self.mask;
        }

        fn setWord(self: *Self, _: usize, value: MaskInt) void {
            self.mask = value;
        }

        pub const bit_length: usize = size;
        pub const ShiftInt = Log2Int(MaskInt);

        const Self = @This();
        const shared = Operations(Self);
        pub const capacity = shared.capacity;
        pub const isSet = shared.isSet;
        pub const count = shared.count;
        pub const setValue = shared.setValue;
        pub const set = shared.set;
        pub const unset = shared.unset;
        pub const toggle = shared.toggle;
        pub const setRangeValue = shared.setRangeValue;
        pub const toggleSet = shared.toggleSet;
        pub const toggleAll = shared.toggleAll;
        pub const setAll = shared.setAll;
        pub const unsetAll = shared.unsetAll;
        pub const setUnion = shared.setUnion;
        pub const setIntersection = shared.setIntersection;
        pub const findFirstSet = shared.findFirstSet;
        pub const findLastSet = shared.findLastSet;
        pub const toggleFirstSet = shared.toggleFirstSet;
        pub const eql = shared.eql;
        pub const subsetOf = shared.subsetOf;
        pub const supersetOf = shared.supersetOf;
        pub const complement = shared.complement;
        pub const unionWith = shared.unionWith;
        pub const intersectWith = shared.intersectWith;
        pub const xorWith = shared.xorWith;
        pub const differenceWith = shared.differenceWith;
        pub const iterator = shared.iterator;
        pub const Iterator = shared.Iterator;
    };
}

/// A set in an array of integers. The bits past `size` are always zero.
pub fn Array(comptime MaskIntType: type, comptime size: usize) type {
    return extern struct {
        masks: [word_count]MaskInt,

        pub const MaskInt = MaskIntType;
        pub const last_item_mask = ~@as(MaskInt, 0) >> (word_count * @bitSizeOf(MaskInt) - size);
        pub const empty: Self = .{ .masks = @splat(0) };
        pub const full: Self = if (size == 0) empty else .{ .masks = @as([word_count - 1]MaskInt, @splat(~@as(MaskInt, 0))) ++ [1]MaskInt{last_item_mask} };
        const word_count = (size + @bitSizeOf(MaskInt) - 1) / @bitSizeOf(MaskInt);

        fn word(self: Self, index: usize) MaskInt {
            return self.masks[index];
        }

        fn setWord(self: *Self, index: usize, value: MaskInt) void {
            self.masks[index] = value;
        }

        pub const bit_length: usize = size;
        pub const ShiftInt = Log2Int(MaskInt);

        const Self = @This();
        const shared = Operations(Self);
        pub const capacity = shared.capacity;
        pub const isSet = shared.isSet;
        pub const count = shared.count;
        pub const setValue = shared.setValue;
        pub const set = shared.set;
        pub const unset = shared.unset;
        pub const toggle = shared.toggle;
        pub const setRangeValue = shared.setRangeValue;
        pub const toggleSet = shared.toggleSet;
        pub const toggleAll = shared.toggleAll;
        pub const setAll = shared.setAll;
        pub const unsetAll = shared.unsetAll;
        pub const setUnion = shared.setUnion;
        pub const setIntersection = shared.setIntersection;
        pub const findFirstSet = shared.findFirstSet;
        pub const findLastSet = shared.findLastSet;
        pub const toggleFirstSet = shared.toggleFirstSet;
        pub const eql = shared.eql;
        pub const subsetOf = shared.subsetOf;
        pub const supersetOf = shared.supersetOf;
        pub const complement = shared.complement;
        pub const unionWith = shared.unionWith;
        pub const intersectWith = shared.intersectWith;
        pub const xorWith = shared.xorWith;
        pub const differenceWith = shared.differenceWith;
        pub const iterator = shared.iterator;
        pub const Iterator = shared.Iterator;
    };
}

/// The methods of both kinds of set, in terms of `word` and `setWord`.
fn Operations(comptime Set: type) type {
    return struct {
        const width = @max(@bitSizeOf(Set.MaskInt), 1);

        fn bit(index: usize) Set.MaskInt {
            if (index >= Set.bit_length) unreachable;
            return @as(Set.MaskInt, 1) << @intCast(index % width);
        }

        fn capacity(_: Set) usize {
            return Set.bit_length;
        }

        fn isSet(self: Set, index: usize) bool {
            return self.word(index / width) & bit(index) != 0;
        }

        fn count(self: Set) usize {
            var total: usize = 0;
            for (0..Set.word_count) |index| total += @popCount(self.word(index));
            return total;
        }

        fn setValue(self: *Set, index: usize, value: bool) void {
            const old = self.word(index / width);
            self.setWord(index / width, if (value) old | bit(index) else old & ~bit(index));
        }

        fn set(self: *Set, index: usize) void {
            self.setValue(index, true);
        }

        fn unset(self: *Set, index: usize) void {
            self.setValue(index, false);
        }

        fn toggle(self: *Set, index: usize) void {
            self.setWord(index / width, self.word(index / width) ^ bit(index));
        }

        fn setRangeValue(self: *Set, range: Range, value: bool) void {
            for (range.start..range.end) |index| self.setValue(index, value);
        }

        fn toggleSet(self: *Set, other: Set) void {
            self.* = self.xorWith(other);
        }

        fn xorWith(self: Set, other: Set) Set {
            var result = self;
            for (0..Set.word_count) |index| result.setWord(index, self.word(index) ^ other.word(index));
            return result;
        }

        fn setUnion(self: *Set, other: Set) void {
            self.* = self.unionWith(other);
        }

        fn unionWith(self: Set, other: Set) Set {
            var result = self;
            for (0..Set.word_count) |index| result.setWord(index, self.word(index) | other.word(index));
            return result;
        }

        fn setIntersection(self: *Set, other: Set) void {
            self.* = self.intersectWith(other);
        }

        fn intersectWith(self: Set, other: Set) Set {
            var result = self;
            for (0..Set.word_count) |index| result.setWord(index, self.word(index) & other.word(index));
            return result;
        }

        fn differenceWith(self: Set, other: Set) Set {
            return self.intersectWith(other.complement());
        }

        fn complement(self: Set) Set {
            return self.xorWith(.full);
        }

        fn toggleAll(self: *Set) void {
            self.* = self.complement();
        }

        fn setAll(self: *Set) void {
            self.* = .full;
        }

        fn unsetAll(self: *Set) void {
            self.* = .empty;
        }

        fn eql(self: Set, other: Set) bool {
            return self.xorWith(other).findFirstSet() == null;
        }

        fn subsetOf(self: Set, other: Set) bool {
            return self.intersectWith(other).eql(self);
        }

        fn supersetOf(self: Set, other: Set) bool {
            return other.subsetOf(self);
        }

        fn findFirstSet(self: Set) ?usize {
            for (0..Set.word_count) |index| if (self.word(index) != 0) return index * width + @ctz(self.word(index));
            return null;
        }

        fn findLastSet(self: Set) ?usize {
            var end: usize = Set.word_count;
            while (end != 0) : (end -= 1) if (self.word(end - 1) != 0) return end * width - 1 - @clz(self.word(end - 1));
            return null;
        }

        fn toggleFirstSet(self: *Set) ?usize {
            const index = self.findFirstSet() orelse return null;
            self.toggle(index);
            return index;
        }

        fn iterator(self: *const Set, comptime options: IteratorOptions) Iterator(options) {
            return .{ .remaining = if (options.kind == .set) self.* else self.complement() };
        }

        fn Iterator(comptime options: IteratorOptions) type {
            return struct {
                remaining: Set,

                pub fn next(self: *@This()) ?usize {
                    const found = if (options.direction == .forward) self.remaining.findFirstSet() else self.remaining.findLastSet();
                    if (found) |index| self.remaining.toggle(index);
                    return found;
                }
            };
        }
    };
}
