const Mode = enum { fast, exact };
fn fallible() !u8 {
    return error.Broken;
}
export fn fault1() void {
    switch (Mode.fast) {
        .fast => {},
    }
}
export fn fault2() void {
    switch (@as(u8, 1)) {
        0...5 => {},
        5...255 => {},
    }
}
export fn fault3() void {
    switch (true) {
        true, false => {},
        else => {},
    }
}
export fn fault4() void {
    fallible();
}
export fn fault5() void {
    _ = try fallible();
}
export fn fault6() void {
    var n: u8 = 0;
    comptime var count = 0;
    while (n < 3) : (n += 1) count += 1;
}
export fn fault7() void {
    for ([_]u8{ 1, 2 }, 0..3) |_, _| {}
}
export fn fault8() void {
    const x: u8 = 1;
    x = 2;
}
