//! Smooths edges along their direction, sharpens what is flat, and grades the result.

const gpu = @import("shader");
const Vec3 = gpu.Vec3;
const mix = gpu.mix;

const scene = gpu.texture("scene", .{ .binding = 0 });
const settings = gpu.pushConstants(struct { threshold: f32, span: f32, sharpness: f32, white: f32 }, "settings");
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

fn luminance(light: Vec3) f32 {
    return gpu.dot(light, .{ 0.2126, 0.7152, 0.0722 });
}

fn tap(offset: gpu.Vec2) Vec3 {
    return gpu.rgb(scene.sampleWith((gpu.xy(gpu.frag_coord) + offset) / gpu.float(scene.size(0)), .{ .lod = 0 }));
}

fn pair(offset: gpu.Vec2) Vec3 {
    return mix(tap(offset), tap(-offset), 0.5);
}

fn filtered() Vec3 {
    const centre = tap(.{ 0, 0 });
    const middle = luminance(centre);
    const north_west = luminance(tap(.{ -1, -1 }));
    const north_east = luminance(tap(.{ 1, -1 }));
    const south_west = luminance(tap(.{ -1, 1 }));
    const south_east = luminance(tap(.{ 1, 1 }));
    const darkest = @min(middle, north_west, north_east, south_west, south_east);
    const lightest = @max(middle, north_west, north_east, south_west, south_east);
    if (lightest - darkest < settings.threshold * @max(lightest, 0.25)) {
        const around = mix(pair(.{ 1, 0 }), pair(.{ 0, 1 }), 0.5);
        return mix(around, centre, 1 + settings.sharpness);
    }

    const across = south_west + south_east - north_west - north_east;
    const down = north_west + south_west - north_east - south_east;
    const damping = @max((north_west + north_east + south_west + south_east) / 32, 1.0 / 128.0);
    const along = gpu.clamp(gpu.div(gpu.vec2(across, down), @min(@abs(across), @abs(down)) + damping), -settings.span, settings.span);
    const narrow = pair(gpu.div(along, 6));
    const wide = mix(narrow, pair(gpu.div(along, 2)), 0.5);
    const level = luminance(wide);
    return if (level < darkest or level > lightest) narrow else wide;
}

fn graded(light: Vec3) Vec3 {
    const before = @max(luminance(light), 0.001);
    const after = before * (1 + before / (settings.white * settings.white)) / (1 + before);
    const tint = mix(Vec3{ 0.9, 1, 1.1 }, .{ 1.1, 1, 0.9 }, gpu.smoothstep(0.2, 0.8, after));
    return gpu.saturate(gpu.mul(light * tint, after / before));
}

export fn main() callconv(gpu.fragment) void {
    colour.* = gpu.join(gpu.pow(graded(filtered()), 1.0 / 2.2), 1);
}
