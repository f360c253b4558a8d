//! Textures, images, interpolation and derivatives. The comment after each case is its twin in GLSL.

const gpu = @import("shader");

const results = gpu.buffer(gpu.Vec4, "results", .{ .binding = 0 });
const picture = gpu.texture("picture", .{ .binding = 1 });
const bare = gpu.texture("bare", .{ .binding = 2, .separate = true });
const nearest = gpu.sampler("nearest", .{ .binding = 3 });
const several = gpu.textureArray("several", 2, .{ .binding = 4 });
const unbounded = gpu.textureArray("unbounded", null, .{ .binding = 5, .separate = true });
const canvas = gpu.image("canvas", .{ .binding = 6, .format = .rgba32f });

const uv = gpu.input(gpu.Vec2, "uv", .{ .location = 0 });
const linear = gpu.input(gpu.Vec2, "linear", .{ .location = 1, .interpolation = .no_perspective });
const level = gpu.input(gpu.Vec2, "level", .{ .location = 2, .interpolation = .flat });
const centred = gpu.input(gpu.Vec2, "centred", .{ .location = 3, .sampling = .centroid });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

export fn main() callconv(gpu.fragment) void {
    const at: gpu.IVec2 = @trunc(gpu.swizzle(gpu.frag_coord, .xy));
    const invocation: u32 = @intCast(at[1] * 4 + at[0]);
    const curve = uv.* * gpu.swizzle(uv.*, .yy);
    @import("record.zig").record(results, invocation, .{
        uv.*, // uv
        linear.*, // linear
        centred.*, // centred
        level.*, // level
        gpu.front_facing, // gl_FrontFacing
        gpu.dFdx(curve), // dFdx(curve)
        gpu.dFdy(curve), // dFdy(curve)
        gpu.fwidth(curve), // fwidth(curve)
        gpu.dFdxFine(curve), // dFdxFine(curve)
        gpu.dFdyFine(curve), // dFdyFine(curve)
        gpu.fwidthFine(curve), // fwidthFine(curve)
        gpu.dFdxCoarse(curve), // dFdxCoarse(curve)
        gpu.dFdyCoarse(curve), // dFdyCoarse(curve)
        gpu.fwidthCoarse(curve[0]), // fwidthCoarse(curve.x)
        gpu.interpolateAtCentroid(uv), // interpolateAtCentroid(uv)
        gpu.interpolateAtSample(uv, 0), // interpolateAtSample(uv, 0)
        gpu.interpolateAtOffset(uv, .{ 0.25, -0.25 }), // interpolateAtOffset(uv, vec2(0.25, -0.25))
        picture.sample(uv.*), // texture(picture, uv)
        picture.sampleWith(uv.*, .{ .bias = 1 }), // texture(picture, uv, 1.0)
        picture.sampleWith(uv.*, .{ .lod = curve[0] }), // textureLod(picture, uv, curve.x)
        picture.sampleWith(uv.*, .{ .dx = curve, .dy = .{ 0, 1 } }), // textureGrad(picture, uv, curve, vec2(0, 1))
        picture.sampleWith(uv.*, .{ .offset = .{ 1, -1 } }), // textureOffset(picture, uv, ivec2(1, -1))
        picture.sampleWith(uv.*, .{ .offset = .{ 0, 1 }, .lod = curve[1] }), // textureLodOffset(picture, uv, curve.y, ivec2(0, 1))
        picture.gather(uv.*, .{}), // textureGather(picture, uv)
        picture.gather(uv.*, .{ .channel = 2, .offset = .{ -1, 0 } }), // textureGatherOffset(picture, uv, ivec2(-1, 0), 2)
        picture.fetch(at, 0), // texelFetch(picture, at, 0)
        picture.size(0), // textureSize(picture, 0)
        picture.levels(), // textureQueryLevels(picture)
        picture.queryLod(uv.*), // textureQueryLod(picture, uv)
        bare.with(nearest).sample(uv.*), // texture(sampler2D(bare, nearest), uv)
        bare.fetch(at, 0), // texelFetch(bare, at, 0)
        several.at(1).sample(uv.*), // texture(several[1], uv)
        several.atNonUniform(invocation % 2).sampleWith(uv.*, .{ .lod = 0 }), // textureLod(several[nonuniformEXT(invocation % 2u)], uv, 0.0)
        unbounded.atNonUniform(invocation % 2).fetch(at, 0), // texelFetch(unbounded[nonuniformEXT(invocation % 2u)], at, 0)
        canvas.load(at), // imageLoad(canvas, at)
        canvas.size(), // imageSize(canvas)
    });
    canvas.store(at, gpu.join(curve, uv.*));
    if (invocation == 5) gpu.discard();
    if (invocation == 10) gpu.demote();
    colour.* = .{ 1, 1, 1, 1 };
}
