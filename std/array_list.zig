//! A list that grows within a buffer that the caller provides. A GPU has no allocator.

const modify = @import("mem/modify.zig");

/// A `Bounded` method fails when the buffer is full. An `AssumeCapacity` method asserts that it is not.
pub fn ArrayList(comptime T: type) type {
    return struct {
        items: []T,
        capacity: usize,

        const Self = @This();
        pub const Slice = []T;
        pub const empty: Self = .{ .items = &.{}, .capacity = 0 };

        pub fn initBuffer(buffer: []T) Self {
            return .{ .items = buffer[0..0], .capacity = buffer.len };
        }

        pub fn addManyAsSliceAssumeCapacity(self: *Self, n: usize) []T {
            if (n > self.capacity - self.items.len) unreachable;
            self.items.len += n;
            return self.items[self.items.len - n ..];
        }

        pub fn addManyAsSliceBounded(self: *Self, n: usize) error{OutOfMemory}![]T {
            try self.checkRoom(n);
            return self.addManyAsSliceAssumeCapacity(n);
        }

        pub fn addManyAsArrayAssumeCapacity(self: *Self, comptime n: usize) *[n]T {
            return self.addManyAsSliceAssumeCapacity(n)[0..n];
        }

        pub fn addManyAsArrayBounded(self: *Self, comptime n: usize) error{OutOfMemory}!*[n]T {
            try self.checkRoom(n);
            return self.addManyAsArrayAssumeCapacity(n);
        }

        pub fn addOneAssumeCapacity(self: *Self) *T {
            return &self.addManyAsSliceAssumeCapacity(1)[0];
        }

        pub fn addOneBounded(self: *Self) error{OutOfMemory}!*T {
            try self.checkRoom(1);
            return self.addOneAssumeCapacity();
        }

        pub fn addManyAtAssumeCapacity(self: *Self, index: usize, count: usize) []T {
            const moved = self.items[index..];
            _ = self.addManyAsSliceAssumeCapacity(count);
            modify.copyBackwards(T, self.items[index + count ..], moved);
            return self.items[index..][0..count];
        }

        pub fn addManyAtBounded(self: *Self, index: usize, count: usize) error{OutOfMemory}![]T {
            try self.checkRoom(count);
            return self.addManyAtAssumeCapacity(index, count);
        }

        pub fn appendAssumeCapacity(self: *Self, item: T) void {
            self.addOneAssumeCapacity().* = item;
        }

        pub fn appendBounded(self: *Self, item: T) error{OutOfMemory}!void {
            try self.checkRoom(1);
            return self.appendAssumeCapacity(item);
        }

        pub fn appendSliceAssumeCapacity(self: *Self, items: []const T) void {
            @memcpy(self.addManyAsSliceAssumeCapacity(items.len), items);
        }

        pub fn appendSliceBounded(self: *Self, items: []const T) error{OutOfMemory}!void {
            try self.checkRoom(items.len);
            return self.appendSliceAssumeCapacity(items);
        }

        pub fn appendNTimesAssumeCapacity(self: *Self, value: T, n: usize) void {
            @memset(self.addManyAsSliceAssumeCapacity(n), value);
        }

        pub fn appendNTimesBounded(self: *Self, value: T, n: usize) error{OutOfMemory}!void {
            try self.checkRoom(n);
            return self.appendNTimesAssumeCapacity(value, n);
        }

        pub fn insertAssumeCapacity(self: *Self, index: usize, item: T) void {
            self.addManyAtAssumeCapacity(index, 1)[0] = item;
        }

        pub fn insertBounded(self: *Self, index: usize, item: T) error{OutOfMemory}!void {
            try self.checkRoom(1);
            return self.insertAssumeCapacity(index, item);
        }

        pub fn insertSliceAssumeCapacity(self: *Self, index: usize, items: []const T) void {
            @memcpy(self.addManyAtAssumeCapacity(index, items.len), items);
        }

        pub fn insertSliceBounded(self: *Self, index: usize, items: []const T) error{OutOfMemory}!void {
            try self.checkRoom(items.len);
            return self.insertSliceAssumeCapacity(index, items);
        }

        pub fn replaceRangeAssumeCapacity(self: *Self, start: usize, len: usize, new_items: []const T) void {
            self.removeRange(start, len);
            self.insertSliceAssumeCapacity(start, new_items);
        }

        pub fn replaceRangeBounded(self: *Self, start: usize, len: usize, new_items: []const T) error{OutOfMemory}!void {
            try self.checkRoom(new_items.len -| len);
            return self.replaceRangeAssumeCapacity(start, len, new_items);
        }

        pub fn pop(self: *Self) ?T {
            const item = self.last() orelse return null;
            self.items.len -= 1;
            return item;
        }

        pub fn orderedRemove(self: *Self, i: usize) T {
            const item = self.items[i];
            self.removeRange(i, 1);
            return item;
        }

        /// Fills the gap with the last item.
        pub fn swapRemove(self: *Self, i: usize) T {
            const item = self.items[i];
            self.items[i] = self.getLast();
            self.items.len -= 1;
            return item;
        }

        pub fn last(self: Self) ?T {
            return if (self.items.len == 0) null else self.getLast();
        }

        pub const getLastOrNull = last;

        pub fn lastPtr(self: Self) ?*T {
            return if (self.items.len == 0) null else &self.items[self.items.len - 1];
        }

        pub fn getLast(self: Self) T {
            return self.items[self.items.len - 1];
        }

        pub fn shrinkRetainingCapacity(self: *Self, new_len: usize) void {
            self.items = self.items[0..new_len];
        }

        pub fn clearRetainingCapacity(self: *Self) void {
            self.items.len = 0;
        }

        pub fn expandToCapacity(self: *Self) void {
            self.items.len = self.capacity;
        }

        pub fn allocatedSlice(self: Self) []T {
            return self.items.ptr[0..self.capacity];
        }

        pub fn unusedCapacitySlice(self: Self) []T {
            return self.allocatedSlice()[self.items.len..];
        }

        fn checkRoom(self: *const Self, count: usize) error{OutOfMemory}!void {
            if (count > self.capacity - self.items.len) return error.OutOfMemory;
        }

        fn removeRange(self: *Self, start: usize, len: usize) void {
            modify.copyForwards(T, self.items[start..], self.items[start + len ..]);
            self.items.len -= len;
        }
    };
}
