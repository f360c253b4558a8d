//! Tessellated terrain: a coarse grid of patches, each divided the more finely the nearer it is.
//!
//! zspv run examples/terrain.zig --vertices 1024 -o terrain.png

const gpu = @import("shader");
const camera = @import("library/camera.zig");
const Vec2 = gpu.Vec2;
const Vec3 = gpu.Vec3;

/// Patches along each side.
const patches = 16;
const eye: Vec3 = .{ 0, 3.2, 8.2 };
const to_clip = camera.toClip(eye, .{ 0, 0, 2 });

const Corner = struct { ground: Vec2 };
const Surface = struct { place: Vec3 };

export fn vertex() callconv(gpu.vertex) void {
    const patch, const corner = .{ gpu.vertex_index / 4, gpu.vertex_index % 4 };
    const cell = gpu.vec(.{ patch % patches + corner % 2, patch / patches + corner / 2 });
    gpu.outputs(Corner, .{ .ground = gpu.sub(cell, patches / 2) });
}

fn ground(corner: u32) Vec2 {
    return gpu.inputsAt(Corner, 4, corner).ground;
}

/// Two patches agree on the edge that they share, so no crack opens between them.
fn level(from: u32, to: u32) f32 {
    return gpu.clamp(60 / gpu.distance(gpu.mix(ground(from), ground(to), 0.5), gpu.xz(eye)), 2, 24);
}

export fn control() callconv(gpu.tessellation.control(4)) void {
    gpu.outputsAt(Corner, 4, gpu.invocation_id, .{ .ground = ground(gpu.invocation_id) });
    gpu.tessellation.outer.* = .{ level(0, 2), level(0, 1), level(1, 3), level(2, 3) };
    gpu.tessellation.inner.* = @splat(level(0, 3));
}

/// Ridges of five sizes.
fn height(at: Vec2) f32 {
    var sum: f32, var size: f32, var point = .{ -1.1, 1, gpu.mul(at, 0.45) };
    for (0..5) |_| {
        sum += size * (1 - @abs(@sin(point[0] + @cos(point[1]))));
        point = gpu.Mat2.from(.{ .{ 1.6, 1.2 }, .{ -1.2, 1.6 } }).mul(point);
        size *= 0.45;
    }
    return sum;
}

export fn evaluation() callconv(gpu.tessellation.evaluation(.{ .domain = .quads, .spacing = .fractional_odd })) void {
    const u, const v, _ = gpu.tessellation.tess_coord;
    const at = gpu.mix(gpu.mix(ground(0), ground(1), u), gpu.mix(ground(2), ground(3), u), v);
    const place: Vec3 = .{ at[0], @max(height(at), -0.5), at[1] };
    gpu.position.* = to_clip.mul(gpu.join(place, 1));
    gpu.outputs(Surface, .{ .place = place });
}

export fn fragment() callconv(gpu.fragment) void {
    const in = gpu.inputs(Surface);
    // The normal of the triangle itself, so that the picture shows how fine they are.
    const normal = gpu.normalize(gpu.cross(gpu.dFdy(in.place), gpu.dFdx(in.place)));
    const land = gpu.mix(.{ 0.25, 0.45, 0.2 }, .{ 0.95, 0.9, 0.85 }, gpu.smoothstep(-0.1, 0.6, in.place[1]));
    const albedo: Vec3 = if (in.place[1] < -0.499) .{ 0.15, 0.35, 0.6 } else land;
    const light = 0.25 + gpu.saturate(gpu.dot(normal, gpu.normalize(.{ -2, 2, 1 })));
    const haze = 1 - gpu.smoothstep(7, 15, gpu.distance(in.place, eye));
    gpu.outputs(struct { colour: gpu.Vec4 }, .{ .colour = gpu.join(gpu.mul(albedo, light * haze), 1) });
}
