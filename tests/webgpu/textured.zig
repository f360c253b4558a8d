//! A combined sampler that is passed to a function, a struct and a matrix between the stages, and a point size.

const gpu = @import("shader");

const Surface = extern struct { uv: gpu.Vec2, steps: [2]u32, swap: gpu.Mat2 };

const surface_out = gpu.output(Surface, "surface_out", .{ .location = 0 });

export fn vertex() callconv(gpu.vertex) void {
    const corners = [3]gpu.Vec2{ .{ 0, 0 }, .{ 2, 0 }, .{ 0, 2 } };
    const uv = corners[gpu.vertex_index];
    gpu.position.* = .{ 1 - 2 * uv[0], 2 * uv[1] - 1, 0, 1 };
    gpu.point_size.* = 4;
    surface_out.* = .{ .uv = uv, .steps = .{ 3, 0 }, .swap = .{ .columns = .{ .{ 0, 1 }, .{ 1, 0 } } } };
    if (gpu.instance_index > 0) return;
    surface_out.steps[1] = 4;
}

const albedo = gpu.texture("albedo", .{ .binding = 1 });
const surface = gpu.input(Surface, "surface", .{ .location = 0 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

fn look(texture: @TypeOf(albedo), uv: gpu.Vec2) gpu.Vec4 {
    return texture.sample(uv);
}

export fn fragment() callconv(gpu.fragment) void {
    const texel = look(albedo, surface.uv);
    const swapped = surface.swap.mul(gpu.swizzle(texel, .xy));
    const is_right = surface.steps[0] * surface.steps[1] == 12;
    colour.* = if (is_right) .{ swapped[0], swapped[1], texel[2], texel[3] } else @splat(0);
}
