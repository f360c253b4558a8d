//! Iterators over the pieces of a slice.

const search = @import("search.zig");

pub const DelimiterType = enum { sequence, any, scalar };

pub fn tokenizeScalar(comptime T: type, buffer: []const T, delimiter: T) TokenIterator(T, .scalar) {
    return .{ .buffer = buffer, .delimiter = delimiter, .index = 0 };
}

pub fn tokenizeAny(comptime T: type, buffer: []const T, delimiter: []const T) TokenIterator(T, .any) {
    return .{ .buffer = buffer, .delimiter = delimiter, .index = 0 };
}

pub fn tokenizeSequence(comptime T: type, buffer: []const T, delimiter: []const T) TokenIterator(T, .sequence) {
    return .{ .buffer = buffer, .delimiter = delimiter, .index = 0 };
}

pub fn splitScalar(comptime T: type, buffer: []const T, delimiter: T) SplitIterator(T, .scalar) {
    return .{ .buffer = buffer, .delimiter = delimiter, .index = 0 };
}

pub fn splitAny(comptime T: type, buffer: []const T, delimiter: []const T) SplitIterator(T, .any) {
    return .{ .buffer = buffer, .delimiter = delimiter, .index = 0 };
}

pub fn splitSequence(comptime T: type, buffer: []const T, delimiter: []const T) SplitIterator(T, .sequence) {
    return .{ .buffer = buffer, .delimiter = delimiter, .index = 0 };
}

pub fn splitBackwardsScalar(comptime T: type, buffer: []const T, delimiter: T) SplitBackwardsIterator(T, .scalar) {
    return .{ .buffer = buffer, .delimiter = delimiter, .index = buffer.len };
}

pub fn splitBackwardsAny(comptime T: type, buffer: []const T, delimiter: []const T) SplitBackwardsIterator(T, .any) {
    return .{ .buffer = buffer, .delimiter = delimiter, .index = buffer.len };
}

pub fn splitBackwardsSequence(comptime T: type, buffer: []const T, delimiter: []const T) SplitBackwardsIterator(T, .sequence) {
    return .{ .buffer = buffer, .delimiter = delimiter, .index = buffer.len };
}

/// Yields the pieces between delimiters, other than the empty ones.
pub fn TokenIterator(comptime T: type, comptime delimiter_type: DelimiterType) type {
    const Delimiter = Delimiters(T, delimiter_type);
    return struct {
        buffer: []const T,
        delimiter: Delimiter.Value,
        index: usize,

        pub fn next(self: *@This()) ?[]const T {
            const token = self.peek() orelse return null;
            self.index += token.len;
            return token;
        }

        pub fn peek(self: *@This()) ?[]const T {
            self.index = self.start();
            if (self.index == self.buffer.len) return null;
            return self.buffer[self.index .. Delimiter.find(self.buffer, self.index, self.delimiter) orelse self.buffer.len];
        }

        pub fn rest(self: @This()) []const T {
            return self.buffer[self.start()..];
        }

        pub fn reset(self: *@This()) void {
            self.index = 0;
        }

        fn start(self: @This()) usize {
            var index = self.index;
            while (Delimiter.find(self.buffer, index, self.delimiter) == index) index += Delimiter.length(self.delimiter);
            return index;
        }
    };
}

/// Yields every piece between delimiters.
pub fn SplitIterator(comptime T: type, comptime delimiter_type: DelimiterType) type {
    const Delimiter = Delimiters(T, delimiter_type);
    return struct {
        buffer: []const T,
        delimiter: Delimiter.Value,
        index: ?usize,

        pub fn first(self: *@This()) []const T {
            return self.next().?;
        }

        pub fn next(self: *@This()) ?[]const T {
            const piece = self.peek() orelse return null;
            const end = self.index.? + piece.len;
            self.index = if (end == self.buffer.len) null else end + Delimiter.length(self.delimiter);
            return piece;
        }

        pub fn peek(self: *@This()) ?[]const T {
            const start = self.index orelse return null;
            return self.buffer[start .. Delimiter.find(self.buffer, start, self.delimiter) orelse self.buffer.len];
        }

        pub fn rest(self: @This()) []const T {
            return self.buffer[self.index orelse self.buffer.len ..];
        }

        pub fn reset(self: *@This()) void {
            self.index = 0;
        }
    };
}

/// Yields every piece between delimiters, last first.
pub fn SplitBackwardsIterator(comptime T: type, comptime delimiter_type: DelimiterType) type {
    const Delimiter = Delimiters(T, delimiter_type);
    return struct {
        buffer: []const T,
        delimiter: Delimiter.Value,
        index: ?usize,

        pub fn first(self: *@This()) []const T {
            return self.next().?;
        }

        pub fn next(self: *@This()) ?[]const T {
            const remaining = self.buffer[0 .. self.index orelse return null];
            self.index = Delimiter.findLast(remaining, self.delimiter);
            return remaining[if (self.index) |index| index + Delimiter.length(self.delimiter) else 0..];
        }

        pub fn rest(self: @This()) []const T {
            return self.buffer[0 .. self.index orelse 0];
        }

        pub fn reset(self: *@This()) void {
            self.index = self.buffer.len;
        }
    };
}

fn Delimiters(comptime T: type, comptime kind: DelimiterType) type {
    return struct {
        const Value = if (kind == .scalar) T else []const T;

        fn length(delimiter: Value) usize {
            return if (kind == .sequence) delimiter.len else 1;
        }

        fn find(buffer: []const T, start: usize, delimiter: Value) ?usize {
            return switch (kind) {
                .sequence => search.findPos(T, buffer, start, delimiter),
                .any => search.findAnyPos(T, buffer, start, delimiter),
                .scalar => search.findScalarPos(T, buffer, start, delimiter),
            };
        }

        fn findLast(buffer: []const T, delimiter: Value) ?usize {
            return switch (kind) {
                .sequence => search.findLast(T, buffer, delimiter),
                .any => search.findLastAny(T, buffer, delimiter),
                .scalar => search.findScalarLast(T, buffer, delimiter),
            };
        }
    };
}

/// Runs of `size` items that start `advance` apart. The last may be shorter.
pub fn window(comptime T: type, buffer: []const T, size: usize, advance: usize) WindowIterator(T) {
    if (size == 0 or advance == 0) unreachable;
    return .{ .buffer = buffer, .index = if (buffer.len == 0) null else 0, .size = size, .advance = advance };
}

pub fn WindowIterator(comptime T: type) type {
    return struct {
        buffer: []const T,
        index: ?usize,
        size: usize,
        advance: usize,

        pub fn next(self: *@This()) ?[]const T {
            const start = self.index orelse return null;
            self.index = if (start + @max(self.size, self.advance) < self.buffer.len) start + self.advance else null;
            return self.buffer[start..@min(start + self.size, self.buffer.len)];
        }

        pub fn reset(self: *@This()) void {
            self.index = 0;
        }
    };
}
