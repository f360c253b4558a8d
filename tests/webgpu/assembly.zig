//! A combined sampler that only assembly knows of, as in programs from before `@SpirvType`.

const gpu = @import("shader");

const uv_out = gpu.output(gpu.Vec2, "uv_out", .{ .location = 0 });

export fn vertex() callconv(gpu.vertex) void {
    const corners = [3]gpu.Vec2{ .{ 0, 0 }, .{ 2, 0 }, .{ 0, 2 } };
    uv_out.* = corners[gpu.vertex_index];
    gpu.position.* = .{ 1 - 2 * uv_out[0], 2 * uv_out[1] - 1, 0, 1 };
}

fn sample(place: gpu.Vec2) gpu.Vec4 {
    return asm volatile (
        \\%float = OpTypeFloat 32
        \\%image = OpTypeImage %float 2D 0 0 0 1 Unknown
        \\%combined = OpTypeSampledImage %image
        \\%pointer = OpTypePointer UniformConstant %combined
        \\%texture = OpVariable %pointer UniformConstant
        \\OpDecorate %texture DescriptorSet 0
        \\OpDecorate %texture Binding 1
        \\%loaded = OpLoad %combined %texture
        \\%texel = OpImageSampleImplicitLod %Texel %loaded %place
        : [texel] "" (-> gpu.Vec4),
        : [Texel] "t" (gpu.Vec4),
          [place] "" (place),
    );
}

const uv = gpu.input(gpu.Vec2, "uv", .{ .location = 0 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

export fn fragment() callconv(gpu.fragment) void {
    colour.* = gpu.swizzle(sample(uv.*), .yxzw);
}
