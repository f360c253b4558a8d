//! Arrays too large for registers: filled, copied, chosen between, and indexed as values.

const Big = struct { tag: u8, words: [150]u32, flags: [70]bool };

const squares = table: {
    var items: [200]u16 = undefined;
    for (&items, 0..) |*item, i| item.* = i * i;
    break :table items;
};

noinline fn make(x: u32) Big {
    var big: Big = .{ .tag = @truncate(x), .words = @splat(x), .flags = @splat(true) };
    big.words[x % 150] = 1;
    big.flags[x % 70] = false;
    return big;
}

fn total(big: Big) u32 {
    var sum: u32 = big.tag;
    for (big.words, 0..) |word, i| sum = sum *% 3 +% if (big.flags[i % 70]) word else squares[i];
    return sum;
}

pub fn eval(x: u32) u32 {
    var a = make(x);
    var b = make(x >> 3);
    const chosen = if (x & 1 == 0) &a else &b;
    const before = chosen.*;
    chosen.* = make(~x);
    const lanes: @Vector(7, u13) = @splat(@truncate(x));
    const scaled = lanes *| @Vector(7, u13){ 1, 2, 3, 5, 8, 13, 21 };
    return total(before) +% total(if (x & 2 == 0) a else b) +% @reduce(.Xor, scaled);
}
