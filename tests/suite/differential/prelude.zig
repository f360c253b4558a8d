const Failure = error{ A, B, C };

/// Folds everything that a value holds or points to into a word.
fn digest(value: anytype) u32 {
    var sum: u32 = 1;
    switch (@typeInfo(@TypeOf(value))) {
        .bool => return @intFromBool(value),
        .int => |int| {
            const bits: @Int(.unsigned, int.bits) = @bitCast(value);
            inline for (0..(int.bits + 31) / 32) |limb| sum = sum *% 31 +% @as(u32, @truncate(bits >> 32 * limb));
        },
        .vector => |vector| inline for (0..vector.len) |lane| {
            sum = sum *% 31 +% digest(value[lane]);
        },
        .array => for (value) |item| {
            sum = sum *% 31 +% digest(item);
        },
        .pointer => |pointer| if (pointer.size == .one) return digest(value.*) else for (value) |item| {
            sum = sum *% 31 +% digest(item);
        },
        .@"struct" => |record| inline for (record.field_names) |name| {
            sum = sum *% 31 +% digest(@field(value, name));
        },
        .@"union" => switch (value) {
            inline else => |payload, tag| return digest(payload) *% 5 +% @backingInt(tag),
        },
        .optional => return digest(value orelse return 77),
        .error_union => return digest(value catch |failure| return code(failure)),
        else => comptime unreachable,
    }
    return sum;
}

fn code(failure: Failure) u32 {
    return switch (failure) {
        error.A => 101,
        error.B => 202,
        error.C => 303,
    };
}

/// A number that anything of its type can be divided by.
fn divisor(value: anytype) @TypeOf(value) {
    return if (value == 0 or (value < 0 and ~value == 0)) 1 else value;
}

fn positive(value: anytype) @TypeOf(value) {
    return @max(1, if (value < 0) ~value else value);
}

fn choose(comptime T: type, condition: bool, first: T, second: T) T {
    return if (condition) first else second;
}

// Slices are never empty, so that any number can be made an index.

fn at(comptime T: type, items: []T, index: u32) *T {
    return &items[index % items.len];
}

fn tail(comptime T: type, items: []T, index: u32) []T {
    return items[index % items.len ..];
}

fn head(comptime T: type, items: []T, index: u32) []T {
    return items[0 .. 1 + index % items.len];
}

fn move(comptime T: type, target: []T, source: []T) void {
    const count = @min(target.len, source.len);
    @memmove(target[0..count], source[0..count]);
}
