// Each of these would use memory, or a function, in a way that its type rules out.
const Pair = struct { key: u16, value: u32 };
const Bits = extern union { float: f32, word: u32 };
const Step = union(enum) { more: u32, stuck: noreturn };
const Table = extern struct { visit: *const fn () void };
fn copy(_: *u32, _: *u32) void {}

export fn unaligned(bytes: *[8]u8) u32 {
    const word: *align(2) u32 = @ptrCast(@alignCast(bytes));
    return @atomicRmw(u32, word, .Add, 1, .monotonic);
}
export fn writableSentinel() void {
    const nothing: []u8 = "";
    const terminator: [*]u8 = "";
    _ = .{ nothing, terminator };
}
export fn undefinedCast() void {
    const bytes: [*]u8 = undefined;
    _ = @as(*bool, @ptrCast(bytes));
}
export fn parentOfNumber() void {
    _ = @as(*Pair, @fieldParentPtr("value", @as(*u32, @ptrFromInt(64))));
}
export fn separate() void {
    _ = @as(*const fn (noalias *u32, *u32) void, &copy);
}
export fn untagged(bits: *Bits) u8 {
    return @tagName(bits.*)[0];
}
export fn stuck() void {
    _ = Step{ .stuck = {} };
}
export fn unknownStep() void {
    switch (@as(Step, undefined)) {
        else => {},
    }
}
export fn faultyType() void {
    _ = Table{};
}
export fn inRegister(pair: *anyopaque) void {
    _ = asm volatile (""
        : [out] "=r" (-> Pair),
        : [in] "0" (@as(*Pair, @ptrCast(@alignCast(pair))).*),
    );
}
noinline fn undecided() callconv(.@"inline") u32 {
    return 1;
}
export fn usesUndecided() void {
    _ = &undecided;
}
export fn nakedCall() callconv(.naked) void {
    copy(undefined, undefined);
}
export fn nakedVariable() callconv(.naked) void {
    var count: u32 = 0;
    count += 1;
}
export fn nakedReturn() callconv(.naked) void {
    return;
}
