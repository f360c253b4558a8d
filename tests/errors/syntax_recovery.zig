// One mistake in each declaration gives one error each, and hides no other.
const count = 1
fn first() void {
    const x = second(1 2);
}
fn second(value: u32) u32 {
    return valeu + count;
}
fn third(a: bool, b: bool) bool {
    return a && b;
}
