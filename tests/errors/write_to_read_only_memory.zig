const gpu = @import("shader");
const Counter = extern struct {
    count: u32,
    fn bump(counter: *Counter) void {
        counter.count += 1;
    }
};
const counters = gpu.buffer(Counter, "counters", .{ .binding = 0 });
const settings = gpu.uniform(Counter, "settings", .{ .binding = 1 });

export fn main() callconv(gpu.compute(1, 1, 1)) void {
    counters[0].bump();
    const plain: *const Counter = settings;
    @constCast(plain).bump();
}
