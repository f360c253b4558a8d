// flags: --format short
const gpu = @import("shader");

const picture = gpu.texture("picture", .{ .binding = 0 });
const bare = gpu.texture("bare", .{ .binding = 1, .separate = true });
const canvas = gpu.image("canvas", .{ .binding = 2, .format = .r32f, .access = .read_only });
const uv = gpu.input(gpu.Vec2, "uv", .{ .location = 0 });
const at = gpu.input(gpu.Vec3, "at", .{ .location = 1 });

export fn wrongCoordinate() callconv(gpu.fragment) void {
    _ = picture.sample(at.*);
}
export fn noSampler() callconv(gpu.fragment) void {
    _ = bare.sample(uv.*);
}
export fn unknownOption() callconv(gpu.fragment) void {
    _ = picture.sampleWith(uv.*, .{ .level = 1 });
}
export fn twoLevels() callconv(gpu.fragment) void {
    _ = picture.sampleWith(uv.*, .{ .lod = 1, .bias = 1 });
}
export fn movingOffset() callconv(gpu.fragment) void {
    _ = picture.sampleWith(uv.*, .{ .offset = picture.size(0) });
}
export fn notDepth() callconv(gpu.fragment) void {
    _ = picture.sampleWith(uv.*, .{ .compare = 1 });
}
export fn readOnly() callconv(gpu.fragment) void {
    canvas.store(.{ 0, 0 }, .{ 1, 1, 1, 1 });
}
export fn missingLane() callconv(gpu.fragment) void {
    _ = gpu.swizzle(uv.*, .xz);
}
export fn mixedLengths() callconv(gpu.fragment) void {
    _ = gpu.mix(uv.*, at.*, 0.5);
}
export fn integerSine() callconv(gpu.fragment) void {
    _ = gpu.sin(picture.levels());
}
export fn forgottenLoad() callconv(gpu.fragment) void {
    _ = gpu.normalize(uv);
}
export fn wrongMatrix() callconv(gpu.fragment) void {
    _ = gpu.Mat4.identity.mul(at.*);
}
export fn floatBits() callconv(gpu.fragment) void {
    _ = gpu.subgroup.reduce(.xor, uv.*);
}
export fn missingArgument() callconv(gpu.fragment) void {
    gpu.printf("%f %f", .{uv[0]});
}
