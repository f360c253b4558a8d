//! Finds the edges in a picture with the Sobel operator.
//!
//! zspv run examples/image_filter.zig --set source=@docs/images/sunset.png -o image_filter.png

const gpu = @import("shader");
const IVec2 = gpu.IVec2;

const source = gpu.texture("source", .{ .binding = 0, .separate = true });
const edges = gpu.image("edges", .{ .binding = 1, .format = .rgba8unorm, .access = .write_only });
const gain = gpu.specConstant(f32, "gain", .{ .id = 0, .default = 2 });

fn brightness(at: IVec2) f32 {
    const inside = gpu.clamp(at, 0, source.size(0) - IVec2{ 1, 1 });
    return gpu.dot(source.fetch(inside, 0), .{ 0.2126, 0.7152, 0.0722, 0 });
}

export fn main() callconv(gpu.compute(8, 8, 1)) void {
    const at: IVec2 = @intCast(gpu.swizzle(gpu.global_invocation_id, .xy));
    if (@reduce(.Or, at >= edges.size())) return;

    var slope: gpu.Vec2 = .{ 0, 0 };
    inline for (.{ -1, 0, 1 }, .{ 1, 2, 1 }) |along, weight| {
        slope[0] += weight * (brightness(at + IVec2{ 1, along }) - brightness(at + IVec2{ -1, along }));
        slope[1] += weight * (brightness(at + IVec2{ along, 1 }) - brightness(at + IVec2{ along, -1 }));
    }
    const strength = gain.get() * gpu.length(slope);
    edges.store(at, .{ strength, strength, strength, 1 });
}
