fn stray() void {
    break;
}
fn deferred() void {
    defer return;
}
fn late() u32 {
    return 1;
    late();
}
fn counted() void {
    for (0..4, 0..) |i| _ = i;
}
