//! Numbers the values of an enum.
//!
//! An enum's integers fall into runs of consecutive ones. Within a run, an integer and its index differ by a constant,
//! so converting takes one comparison for each run after the first, and most enums have only one.

/// The least integer of a run, and its index.
const Run = struct { integer: comptime_int, index: comptime_int };

/// Numbers the values of an enum from zero, in the order of their integers.
pub fn EnumIndexer(comptime E: type) type {
    const info = @typeInfo(E).@"enum";
    const is_open = info.mode == .nonexhaustive;
    @setEvalBranchQuota(1000 + 4 * info.field_values.len * info.field_values.len);
    const runs: []const Run = if (is_open) &.{.{ .integer = @import("../math/integer.zig").minInt(info.tag_type), .index = 0 }} else runsOf(info.field_values);
    return struct {
        pub const Key = E;
        pub const count: comptime_int = if (is_open) 1 << @bitSizeOf(info.tag_type) else info.field_values.len;

        /// The tag, but no narrower than a GPU's word, where wrapping is free.
        const Word = @Int(@typeInfo(info.tag_type).int.signedness, @max(@bitSizeOf(info.tag_type), 32));
        /// Every index fits in this, so arithmetic that wraps in it is exact.
        const Wrapping = @Int(.unsigned, @bitSizeOf(Word));

        pub fn indexOf(e: E) usize {
            if (count <= 1) return 0;
            const integer: Word = @backingInt(e);
            var offset = comptime offsetIn(runs[0]);
            inline for (runs[1..]) |run| offset = if (integer >= run.integer) comptime offsetIn(run) else offset;
            return @intCast(@as(Wrapping, @bitCast(integer)) -% offset);
        }

        pub fn keyForIndex(i: usize) E {
            if (count == 0 or i >= count) unreachable;
            var offset = comptime offsetIn(runs[0]);
            inline for (runs[1..]) |run| offset = if (i >= run.index) comptime offsetIn(run) else offset;
            const integer: Word = @bitCast(@as(Wrapping, @intCast(i)) +% offset);
            return @fromBackingInt(@intCast(integer));
        }

        fn offsetIn(comptime run: Run) Wrapping {
            return @mod(run.integer - run.index, 1 << @bitSizeOf(Wrapping));
        }
    };
}

/// The runs of some distinct integers, from the least up.
fn runsOf(comptime integers: []const comptime_int) []const Run {
    if (integers.len == 0) return &.{};
    var least, var greatest = .{ integers[0], integers[0] };
    for (integers) |integer| {
        if (integer > greatest) greatest = integer else if (integer < least) least = integer;
    }
    if (greatest - least < integers.len) return &.{.{ .integer = least, .index = 0 }};

    const ascending = inOrder(integers);
    var runs: []const Run = &.{};
    for (ascending, 0..) |integer, index| {
        if (index == 0 or integer != ascending[index - 1] + 1) runs = runs ++ [1]Run{.{ .integer = integer, .index = index }};
    }
    return runs;
}

/// Takes linear time for integers that are in order already.
fn inOrder(comptime integers: []const comptime_int) [integers.len]comptime_int {
    var ascending: [integers.len]comptime_int = undefined;
    for (integers, 0..) |integer, placed| {
        var slot = placed;
        while (slot != 0 and ascending[slot - 1] > integer) : (slot -= 1) ascending[slot] = ascending[slot - 1];
        ascending[slot] = integer;
    }
    return ascending;
}
