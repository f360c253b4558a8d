//! Strings and lists that comptime code builds an item at a time, some of which share their starts.

fn text(comptime count: usize) []const u8 {
    @setEvalBranchQuota(100_000);
    var built: []const u8 = "";
    for (0..count) |index| built = built ++ .{@as(u8, index % 251)} ++ "ab";
    return built;
}

fn squares(comptime count: usize) []const u32 {
    @setEvalBranchQuota(100_000);
    var built: []const u32 = &.{};
    for (0..count) |index| built = built ++ .{index * index * 1009};
    return built;
}

/// Gives one type for equal arrays, however they were made.
fn Keyed(comptime key: anytype) type {
    return struct {
        const kept = key;
    };
}

fn written(comptime T: type, comptime items: []const T) [items.len]T {
    var copy: [items.len]T = undefined;
    for (&copy, items) |*slot, item| slot.* = item;
    return copy;
}

fn agrees(comptime T: type, comptime items: []const T) bool {
    return Keyed(items[0..items.len].*) == Keyed(written(T, items));
}

const trunk = squares(70);
const left = trunk ++ .{ 1, 2 };
const right = trunk ++ .{ 3, 4, 5 };
const left_again = trunk ++ .{1};
const stub = trunk ++ .{9};
const prose = text(40);
const question = prose ++ "?";
const shout = prose ++ "!!";
const ones: [40]u8 = @splat(1);
const gapped = prose ++ [_]u8{undefined} ++ "end";

const facts = [_]bool{
    agrees(u32, trunk),
    agrees(u32, left),
    agrees(u32, right),
    agrees(u32, left_again),
    stub[70] == 9,
    agrees(u32, squares(96)),
    agrees(u8, shout),
    agrees(u8, question),
    agrees(u8, text(32)),
    agrees(u8, &(ones ++ .{1})),
    agrees(u8, &(ones ++ .{2})),
    Keyed(left[0..71].*) == Keyed(right[0..71].*),
    Keyed(question[0..121].*) == Keyed(shout[0..121].*),
};

pub fn eval(x: u32) u32 {
    var sum: u32 = 0;
    for (facts) |fact| sum = sum * 2 + @intFromBool(fact);
    sum = sum *% 31 +% left[69 + x % 3] +% right[68 + x % 5] *% 7 +% left_again[69 + x % 2] *% 11;
    sum = sum *% 31 +% question[118 + x % 3] +% @as(u32, shout[118 + x % 4]) * 5 +% gapped[121 + x % 3];
    return sum *% 31 +% trunk[x % 70] +% prose[x % 120];
}
