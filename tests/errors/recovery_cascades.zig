// Each function has one error, from which others might seem to follow.
var number: u32 = 0;

fn poisonedNames() u32 {
    const first = number.field;
    const second, var third = first;
    third += second;
    const Holder = struct { item: @TypeOf(first) };
    for (first) |item| number += item;
    return @sizeOf(Holder) + third;
}

fn lengthThatFailed() void {
    const length: usize = true;
    const items: [length]u8 = undefined;
    _ = items;
}

fn deadCodeAfterAReturn() u32 {
    if (true) return true;
    @compileError("for other targets");
}

fn guarded(value: anytype) void {
    comptime if (@TypeOf(value) != u32) @compileError("it must be a u32");
    number = value;
}

fn wrongArgument(value: anytype) void {
    number = value.first;
    number = value.second;
}

fn counter() void {
    comptime var count = 0;
    count += true;
    const items: [count]u8 = .{1};
    _ = items;
}

export fn main() callconv(.kernel) void {
    number = poisonedNames() + deadCodeAfterAReturn();
    lengthThatFailed();
    guarded(true);
    wrongArgument(number);
    counter();
}
