//! Warped noise as marble, under a ring and a grid of dots.

const gpu = @import("shader");
const Vec2 = gpu.Vec2;
const mix = gpu.mix;
const mul = gpu.mul;

const frame = gpu.pushConstants(struct { size: Vec2, time: f32 }, "frame");
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

fn hash(cell: Vec2) f32 {
    const bits = gpu.fract(mul(gpu.swizzle(cell, .xyx), 0.1031));
    const x, const y, const z = gpu.add(bits, gpu.dot(bits, gpu.add(gpu.yzx(bits), 3.33)));
    return gpu.fract((x + y) * z);
}

fn noise(point: Vec2) f32 {
    const cell = @floor(point);
    const x, const y = gpu.smoothstep(0, 1, point - cell);
    const top = mix(hash(cell), hash(cell + Vec2{ 1, 0 }), x);
    const bottom = mix(hash(cell + Vec2{ 0, 1 }), hash(cell + Vec2{ 1, 1 }), x);
    return mix(top, bottom, y);
}

fn layers(start: Vec2) f32 {
    const turn = gpu.Mat2.from(.{ .{ 1.6, 1.2 }, .{ -1.2, 1.6 } });
    var point = start;
    var sum: f32 = 0;
    var weight: f32 = 0.5;
    for (0..4) |_| {
        sum += weight * noise(point);
        point = turn.mul(point);
        weight *= 0.5;
    }
    return sum;
}

fn palette(along: f32) gpu.Vec3 {
    return gpu.fma(@cos(mul(6.283, gpu.add(along, .{ 0, 0.1, 0.25 }))), 0.5, 0.5);
}

export fn main() callconv(gpu.fragment) void {
    const point = gpu.div(mul(2, gpu.xy(gpu.frag_coord)) - frame.size, frame.size[1]);
    const warp = Vec2{ layers(gpu.add(point, frame.time)), layers(gpu.sub(gpu.yx(point), frame.time)) };
    const marble = layers(mul(point, 2) + mul(warp, 3));
    var light = mul(palette(marble), 0.4 + marble);

    const ring = @abs(gpu.length(point) - 0.6) - 0.03;
    light = mix(.{ 1, 0.9, 0.6 }, light, gpu.smoothstep(0, 0.05, ring));
    const dots = gpu.length(gpu.sub(gpu.fract(mul(point, 4)), 0.5));
    gpu.set(&light, .rg, mul(gpu.rg(light), gpu.smoothstep(0.05, 0.15, dots)));
    colour.* = gpu.join(@sqrt(gpu.saturate(light)), 1);
}
