//! A textured torus under one light. The vertex shader makes the mesh from its index, and comptime makes the camera.
//!
//! zspv run examples/lit_mesh.zig --vertices 12288 --set albedo=@docs/images/sunset.png -o lit_mesh.png

const gpu = @import("shader");
const Vec2 = gpu.Vec2;
const Vec3 = gpu.Vec3;
const Mat4 = gpu.Mat4;

const rings = 64;
const sides = 32;
const tau = 6.283185307179586;

const tilt: Mat4 = .{ .columns = .{
    .{ 1, 0, 0, 0 },
    .{ 0, @cos(0.9), -@sin(0.9), 0 },
    .{ 0, @sin(0.9), @cos(0.9), 0 },
    .{ 0, 0.1, -3.6, 1 },
} };
const camera = perspective(gpu.radians(42), 16.0 / 9.0, 1, 10).mul(tilt);

/// Looks along -z, with Vulkan's downward y and depths from 0 to 1.
fn perspective(field_of_view: f32, aspect: f32, near: f32, far: f32) Mat4 {
    const zoom = 1 / gpu.tan(field_of_view / 2);
    return .{ .columns = .{
        .{ zoom / aspect, 0, 0, 0 },
        .{ 0, -zoom, 0, 0 },
        .{ 0, 0, far / (near - far), -1 },
        .{ 0, 0, near * far / (near - far), 0 },
    } };
}

const uv_out = gpu.output(Vec2, "uv_out", .{ .location = 0 });
const normal_out = gpu.output(Vec3, "normal_out", .{ .location = 1 });

export fn vertex() callconv(gpu.vertex) void {
    const corners = [6]gpu.UVec2{ .{ 0, 0 }, .{ 1, 0 }, .{ 1, 1 }, .{ 0, 0 }, .{ 1, 1 }, .{ 0, 1 } };
    const quad = gpu.vertex_index / corners.len;
    const cell: Vec2 = @floatFromInt(gpu.UVec2{ quad % rings, quad / rings } + corners[gpu.vertex_index % corners.len]);
    const along = cell / Vec2{ rings, sides };
    const around, const across = gpu.scale(along, tau);

    const centre = gpu.vec3(@cos(around), @sin(around), 0);
    const outward = gpu.scale(centre, @cos(across)) + gpu.vec3(0, 0, @sin(across));
    gpu.position.* = camera.mul(gpu.join(centre + gpu.scale(outward, 0.42), 1));
    normal_out.* = gpu.swizzle(tilt.mul(gpu.join(outward, 0)), .xyz);
    uv_out.* = along;
}

const albedo = gpu.texture("albedo", .{ .binding = 0, .separate = true });
const filter = gpu.sampler("filter", .{ .binding = 1 });
const uv = gpu.input(Vec2, "uv", .{ .location = 0 });
const normal = gpu.input(Vec3, "normal", .{ .location = 1 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

const light = gpu.normalize(Vec3{ -1, 2, 2 });
const halfway = gpu.normalize(light + Vec3{ 0, 0, 1 });

export fn fragment() callconv(gpu.fragment) void {
    const facing = gpu.normalize(normal.*);
    const mirrored = gpu.abs(gpu.scale(gpu.fract(uv.* * Vec2{ 3, 1 }), 2) - Vec2{ 1, 1 });
    const surface = gpu.swizzle(albedo.with(filter).sample(mirrored), .rgb);
    const diffuse = 0.25 + gpu.max(gpu.dot(facing, light), 0);
    const gloss = 0.6 * gpu.pow(gpu.max(gpu.dot(facing, halfway), 0), 60);
    colour.* = gpu.join(gpu.fma(surface, diffuse, gloss), 1);
}
