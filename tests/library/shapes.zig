//! Textures of every other shape, and depth comparison. The comment after each case is its twin in GLSL.

const gpu = @import("shader");

const results = gpu.buffer(gpu.Vec4, "results", .{ .binding = 0 });
const shadow = gpu.texture("shadow", .{ .binding = 1, .depth = true });
const line = gpu.texture("line", .{ .binding = 2, .dim = .@"1d", .channel = i32 });
const volume = gpu.texture("volume", .{ .binding = 3, .dim = .@"3d" });
const cubes = gpu.texture("cubes", .{ .binding = 4, .dim = .cube, .arrayed = true });
const layers = gpu.texture("layers", .{ .binding = 5, .arrayed = true, .channel = u32 });
const multi = gpu.texture("multi", .{ .binding = 6, .multisampled = true });
const faces = gpu.image("faces", .{ .binding = 7, .dim = .cube, .format = .r32i, .access = .read_only });
const point = gpu.input(gpu.Vec2, "point", .{ .location = 0, .sampling = .sample });

export fn main() callconv(gpu.fragment) void {
    const at = gpu.join(point.*, gpu.swizzle(point.*, .yx) * gpu.vec2(0.75, 2));
    const uv, const uvw = .{ gpu.swizzle(at, .xy), gpu.swizzle(at, .xyz) };
    const x: u32, const y: u32 = @as(gpu.UVec2, @trunc(gpu.swizzle(gpu.frag_coord, .xy)));
    @import("record.zig").record(results, y * 4 + x, .{
        shadow.sampleWith(uv, .{ .compare = uvw[2] }), // texture(shadow, at.xyz)
        shadow.sampleWith(uv, .{ .compare = uvw[2], .lod = 0, .offset = .{ 1, 1 } }), // textureLodOffset(shadow, at.xyz, 0.0, ivec2(1))
        shadow.gather(uv, .{ .compare = 0.5 }), // textureGather(shadow, at.xy, 0.5)
        line.sample(uv[0]), // texture(line, at.x)
        line.size(0), // textureSize(line, 0)
        volume.sampleWith(uvw, .{ .dx = uvw, .dy = uvw, .offset = .{ 1, 2, 3 } }), // textureGradOffset(volume, at.xyz, at.xyz, at.xyz, ivec3(1, 2, 3))
        cubes.sampleWith(at, .{ .bias = 2 }), // texture(cubes, at, 2.0)
        cubes.size(0), // textureSize(cubes, 0)
        cubes.queryLod(uvw), // textureQueryLod(cubes, at.xyz)
        layers.fetch(.{ 1, 2, 3 }, 0), // texelFetch(layers, ivec3(1, 2, 3), 0)
        multi.fetch(.{ 1, 2 }, 3), // texelFetch(multi, ivec2(1, 2), 3)
        multi.size(0), // textureSize(multi)
        multi.samples(), // textureSamples(multi)
        faces.load(.{ 1, 2, 5 }), // imageLoad(faces, ivec3(1, 2, 5))
        faces.size(), // imageSize(faces)
    });
}
