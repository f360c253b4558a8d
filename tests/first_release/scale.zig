const gpu = @import("shader");

const Settings = extern struct { offset: gpu.Vec2, gain: f32 };
const Point = extern struct { at: gpu.Vec2, weight: f32, id: u32 };

const settings = gpu.pushConstants(Settings, "settings");
const points = gpu.buffer(Point, "points", .{ .set = 1, .binding = 2 });
const first_id = gpu.specConstant(u32, "first_id", .{ .id = 3, .default = 10 });

export fn main() callconv(gpu.compute(@import("config").width, 1, 1)) void {
    const index = gpu.global_invocation_id[0];
    if (index >= points.len) return;
    points[index].at += settings.offset;
    points[index].weight *= settings.gain;
    points[index].id = first_id.get() + index;
}
