const gpu = @import("shader");
const words = gpu.buffer(u32, "words", .{ .binding = 0 });

fn wait() void {
    gpu.barrier();
}

fn halve(count: u32) void {
    if (count == 0) return;
    halve(count / 2);
    wait();
}

export fn main() callconv(gpu.compute(64, 1, 1)) void {
    halve(words[0]);
}
