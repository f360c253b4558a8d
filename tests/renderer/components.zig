const gpu = @import("shader");
const parts = @import("parts.zig");

const shaded = gpu.storage(extern struct { count: u32 }, "shaded", .{ .binding = 0 });
const Varyings = struct {
    red_green: gpu.Vec2,
    blue: f32,

    pub const options = .{ .blue = .{ .location = 0, .component = 2, .invariant = true } };
};

export fn vertex() callconv(gpu.vertex) void {
    gpu.invariant_position.* = gpu.join(gpu.inputs(struct { corner: gpu.Vec3 }).corner, 1);
    gpu.outputs(Varyings, .{ .red_green = .{ 0, 1 }, .blue = gpu.float(gpu.vertex_index / 3) });
}

export fn fragment() callconv(gpu.fragmentWith(.{ .early_fragment_tests = true })) void {
    _ = @atomicRmw(u32, &shaded.count, .Add, 1, .monotonic);
    const in = gpu.inputs(Varyings);
    parts.colour.* = gpu.join(in.red_green, .{ in.blue, 1 });
}
