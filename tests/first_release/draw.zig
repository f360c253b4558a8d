const gpu = @import("shader");

const Tint = extern struct { rgba: gpu.Vec4 };

const corner = gpu.input(gpu.Vec2, "corner", .{ .location = 0 });
const tint = gpu.uniform(Tint, "tint", .{ .binding = 0 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

export fn vertex() callconv(gpu.vertex) void {
    gpu.position.* = .{ corner[0], corner[1], 0, 1 };
}

export fn fragment() callconv(gpu.fragment) void {
    colour.* = tint.rgba;
}
