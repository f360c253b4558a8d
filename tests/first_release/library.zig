export fn double(x: u32) u32 {
    return 2 * x;
}

test "doubles" {
    try @import("std").testing.expectEqual(4, double(2));
}

test "is filtered out" {
    return error.Ran;
}
