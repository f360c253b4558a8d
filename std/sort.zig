//! Sorting and searching, without recursion or extra memory.

const Order = @import("math/order.zig").Order;

pub const Mode = enum { stable, unstable };

/// Stable. On a GPU, which sorts few items at a time, this is `insertion`.
pub const block = insertion;
/// Unstable. This is `heap`, which needs no stack.
pub const pdq = heap;
pub const pdqContext = heapContext;

pub fn asc(comptime T: type) fn (void, T, T) bool {
    return struct {
        fn isBefore(_: void, a: T, b: T) bool {
            return a < b;
        }
    }.isBefore;
}

pub fn desc(comptime T: type) fn (void, T, T) bool {
    return struct {
        fn isBefore(_: void, a: T, b: T) bool {
            return a > b;
        }
    }.isBefore;
}

/// Stable, and quadratic at worst.
pub fn insertion(comptime T: type, items: []T, context: anytype, comptime lessThanFn: fn (@TypeOf(context), T, T) bool) void {
    for (0..items.len) |next| {
        const item = items[next];
        var hole = next;
        while (hole != 0 and lessThanFn(context, item, items[hole - 1])) : (hole -= 1) items[hole] = items[hole - 1];
        items[hole] = item;
    }
}

/// Sorts the positions from `a` to `b` through `context.lessThan(i, j)` and `context.swap(i, j)`.
pub fn insertionContext(a: usize, b: usize, context: anytype) void {
    for (a..b) |next| {
        var index = next;
        while (index != a and context.lessThan(index, index - 1)) : (index -= 1) context.swap(index, index - 1);
    }
}

/// Unstable, and n log n at worst.
pub fn heap(comptime T: type, items: []T, context: anytype, comptime lessThanFn: fn (@TypeOf(context), T, T) bool) void {
    const Positions = struct {
        items: []T,
        inner: @TypeOf(context),

        pub fn lessThan(self: @This(), a: usize, b: usize) bool {
            return lessThanFn(self.inner, self.items[a], self.items[b]);
        }

        pub fn swap(self: @This(), a: usize, b: usize) void {
            @import("mem/modify.zig").swap(T, &self.items[a], &self.items[b]);
        }
    };
    heapContext(0, items.len, Positions{ .items = items, .inner = context });
}

/// Building the heap and emptying it share one loop, so that the sift is emitted once.
pub fn heapContext(a: usize, b: usize, context: anytype) void {
    var size = b - a;
    var unsifted = size / 2;
    while (size > 1) {
        if (unsifted != 0) {
            unsifted -= 1;
        } else {
            size -= 1;
            context.swap(a, a + size);
        }
        var parent = unsifted;
        while (parent < size / 2) {
            var child = 2 * parent + 1;
            if (child + 1 < size and context.lessThan(a + child, a + child + 1)) child += 1;
            if (!context.lessThan(a + parent, a + child)) break;
            context.swap(a + parent, a + child);
            parent = child;
        }
    }
}

pub fn isSorted(comptime T: type, items: []const T, context: anytype, comptime lessThan: fn (@TypeOf(context), T, T) bool) bool {
    for (0..items.len -| 1) |index| if (lessThan(context, items[index + 1], items[index])) return false;
    return true;
}

/// The number of leading items that satisfy `predicate`, all of which must come first.
pub fn partitionPoint(comptime T: type, items: []const T, context: anytype, comptime predicate: fn (@TypeOf(context), T) bool) usize {
    var low: usize = 0;
    var high = items.len;
    while (low < high) {
        const middle = low + (high - low) / 2;
        if (predicate(context, items[middle])) low = middle + 1 else high = middle;
    }
    return low;
}

/// The first item that is not below the key. `compareFn` gives the order of the key relative to an item.
pub fn lowerBound(comptime T: type, items: []const T, context: anytype, comptime compareFn: fn (@TypeOf(context), T) Order) usize {
    return partitionPoint(T, items, context, struct {
        fn isBelow(key: @TypeOf(context), item: T) bool {
            return compareFn(key, item) == .gt;
        }
    }.isBelow);
}

/// The first item that is above the key.
pub fn upperBound(comptime T: type, items: []const T, context: anytype, comptime compareFn: fn (@TypeOf(context), T) Order) usize {
    return partitionPoint(T, items, context, struct {
        fn isNotAbove(key: @TypeOf(context), item: T) bool {
            return compareFn(key, item) != .lt;
        }
    }.isNotAbove);
}

pub fn equalRange(comptime T: type, items: []const T, context: anytype, comptime compareFn: fn (@TypeOf(context), T) Order) struct { usize, usize } {
    return .{ lowerBound(T, items, context, compareFn), upperBound(T, items, context, compareFn) };
}

/// The position of some item that equals the key.
pub fn binarySearch(comptime T: type, items: []const T, context: anytype, comptime compareFn: fn (@TypeOf(context), T) Order) ?usize {
    const index = lowerBound(T, items, context, compareFn);
    return if (index < items.len and compareFn(context, items[index]) == .eq) index else null;
}

pub fn argMin(comptime T: type, items: []const T, context: anytype, comptime lessThan: fn (@TypeOf(context), T, T) bool) ?usize {
    if (items.len == 0) return null;
    var best: usize = 0;
    for (1..items.len) |index| {
        if (lessThan(context, items[index], items[best])) best = index;
    }
    return best;
}

pub fn min(comptime T: type, items: []const T, context: anytype, comptime lessThan: fn (@TypeOf(context), T, T) bool) ?T {
    return items[argMin(T, items, context, lessThan) orelse return null];
}

pub fn argMax(comptime T: type, items: []const T, context: anytype, comptime lessThan: fn (@TypeOf(context), T, T) bool) ?usize {
    if (items.len == 0) return null;
    var best: usize = 0;
    for (1..items.len) |index| {
        if (lessThan(context, items[best], items[index])) best = index;
    }
    return best;
}

pub fn max(comptime T: type, items: []const T, context: anytype, comptime lessThan: fn (@TypeOf(context), T, T) bool) ?T {
    return items[argMax(T, items, context, lessThan) orelse return null];
}
