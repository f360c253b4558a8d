const gpu = @import("shader");
const grid = gpu.buffer(u32, "grid", .{ .binding = 3 });
const noise = gpu.texture("noise", .{ .binding = 3 });
const wide = gpu.input([2]gpu.Vec4, "wide", .{ .location = 0, .sampling = .centroid });
const late = gpu.input(f32, "late", .{ .location = 1 });
const truth = gpu.input(bool, "truth", .{ .location = 5 });
const first = gpu.pushConstants(extern struct { x: f32 }, "first");
const second = gpu.pushConstants(extern struct { y: f32 }, "second");
const Tight = extern struct { weight: f32, at: gpu.Vec2 align(4) };
const tight = gpu.buffer(Tight, "tight", .{ .binding = 4 });
const turn = gpu.uniform(extern struct { by: gpu.Mat2 }, "turn", .{ .binding = 5 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

export fn paint() callconv(gpu.fragment) void {
    grid[0] = @intFromBool(truth.*);
    tight[0].weight = first.x + second.y + turn.by.columns[0][0];
    colour.* = noise.sample(.{ wide[1][0], late.* });
}

export fn count() callconv(gpu.compute(1, 1, 1)) void {
    colour.* = noise.sample(.{ 0, 0 });
}
