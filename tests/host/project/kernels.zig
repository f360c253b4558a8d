const gpu = @import("shader");
const physics = @import("physics");

const Step = extern struct { seconds: f32, repeats: u32 };
const Sums = extern struct { count: u32, items: gpu.Items(u32) };

const particles = gpu.buffer(physics.Particle, "particles", .{ .binding = 0 });
const step = gpu.pushConstants(Step, "step");
const is_paused = gpu.specConstant(bool, "is_paused", .{ .id = 0, .default = true });

export fn advance() callconv(gpu.compute(8, 1, 1)) void {
    const index = gpu.global_invocation_id[0];
    if (index >= particles.len or is_paused.get()) return;
    for (0..step.repeats) |_| particles[index].advance(step.seconds);
}

const list = gpu.uniform(physics.List, "list", .{ .set = 1, .binding = 0 });
const sums = gpu.storage(Sums, "sums", .{ .binding = 0 });

export fn walk() callconv(gpu.compute(1, 1, 1)) void {
    sums.items[0] = list.head.pointer().value;
    sums.items[1] = list.head.pointer().next.items()[0].value + @as(u32, @intFromFloat(list.turn.determinant()));
    if (list.head.add(1).pointer().next.isNone()) sums.count += 2;
}

const planes = gpu.bufferArray(u8, "planes", 2, .{ .binding = 1 });

export fn copy() callconv(gpu.compute(2, 2, 1)) void {
    const index = 4 * gpu.global_invocation_id[1] + gpu.global_invocation_id[0];
    planes[1].items[index] = planes[0].items[index] + 1;
}
