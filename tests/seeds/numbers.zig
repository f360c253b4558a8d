//! Applies each operation to numbers and vectors of any type.
const Int = i32;
const Float = f32;
const Word = u32;
const Data = extern struct { word: Word, seed: u32 };
const data = @extern(*addrspace(.storage_buffer) Data, .{ .name = "data", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

fn load(comptime T: type) T {
    return @bitCast(@as(@Int(.unsigned, @bitSizeOf(T)), @intCast(data.seed)));
}

fn store(value: anytype) void {
    const bits: @Int(.unsigned, @bitSizeOf(@TypeOf(value))) = @bitCast(value);
    data.seed += @popCount(bits);
}

export fn main() callconv(.kernel) void {
    const a, const b = .{ load(Int), load(Int) };
    store(a +| b);
    store(@divFloor(a, b));
    store(@clz(a));
    store(a < b);
    store(@mulWithOverflow(a, b)[1]);
    store(a >> @intCast(@abs(b)));
    const x, const y = .{ load(Float), load(Float) };
    store(@round(x) + @sin(y));
    store(@mod(x, y));
    store(@mulAdd(Float, x, y, x));
    store(@reduce(.Max, load(@Vector(3, f32))));
    store(@shuffle(u32, load(@Vector(2, u32)), undefined, [3]i32{ 1, 0, 1 }));
    store(@as(u64, @intFromFloat(load(f32))));
    store(@as(f32, @floatFromInt(load(i64))));
    store(@atomicRmw(Word, &data.word, .Add, load(Word), .acq_rel));
    store(@atomicLoad(Word, &data.word, .acquire));
    @atomicStore(Word, &data.word, load(Word), .release);
    store(@cmpxchgWeak(u32, &data.seed, 1, 2, .seq_cst, .monotonic) == null);
}
