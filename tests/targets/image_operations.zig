// flags:
// flags: -O debug
// flags: -mcpu vulkan_v1_2+vulkan_memory_model
// has: OpImageSparseSampleImplicitLod
// has: OpImageSparseSampleExplicitLod
// has: OpImageSparseSampleDrefImplicitLod
// has: OpImageSparseSampleDrefExplicitLod
// has: OpImageSparseGather
// has: OpImageSparseDrefGather
// has: OpImageSparseFetch
// has: OpImageSparseRead
// has: OpCapability MinLod
// has: OpCapability ImageGatherExtended
// has: OpCapability StorageImageExtendedFormats
// has: R11fG11fB10f
// has: Rgb10a2ui
// has: R64ui
// has: OpCapability Int64Atomics
// has: OpAtomicFAddEXT
// has: OpAtomicSMin
// has: OpAtomicCompareExchange
// has: StorageImageArrayNonUniformIndexing
// has: Rgba16f
const gpu = @import("shader");
const std = @import("std");

const pages = gpu.texture("pages", .{ .binding = 0 });
const shadow = gpu.texture("shadow", .{ .binding = 1, .depth = true });
const light = gpu.image("light", .{ .binding = 2, .format = .rg11b10f });
const flags = gpu.image("flags", .{ .binding = 3, .format = .rgb10a2u, .buffer = true });
const table = gpu.texelBuffer("table", .{ .binding = 8 });
const visible = gpu.image("visible", .{ .binding = 4, .format = .r64u });
const sums = gpu.imageArray("sums", null, .{ .binding = 5, .format = .r32f });
const least = gpu.image("least", .{ .binding = 6, .format = .r32i, .dim = .@"3d" });
const zigs_format: std.lang.Type.Spirv.Image.Format = .rgba16f;
const plain = gpu.image("plain", .{ .binding = 7, .format = zigs_format });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

noinline fn lower(image: gpu.Image(.{ .format = .r32i, .dim = .@"3d" }), at: gpu.IVec2) i32 {
    return image.atomic(gpu.join(at, 1), .Min, -4) + image.compareSwap(gpu.join(2, at), 1, 2);
}

export fn main() callconv(gpu.fragment) void {
    const uv, const at, const none: gpu.Vec4 = .{ gpu.xy(gpu.frag_coord), gpu.int(gpu.xy(gpu.frag_coord)), @splat(0) };
    var sum = pages.sampleSparse(uv, .{ .min_lod = 2 }) orelse pages.sampleSparse(uv, .{ .lod = 4 }) orelse none;
    sum += pages.gatherSparse(uv, .{ .offset = at }) orelse pages.fetchSparse(at, 0) orelse light.loadSparse(at) orelse none;
    sum += shadow.gatherSparse(uv, .{ .compare = 0.5 }) orelse plain.load(at);
    sum[0] += shadow.sampleSparse(uv, .{ .compare = 0.5 }) orelse shadow.sampleSparse(uv, .{ .compare = 0.5, .lod = 0 }) orelse 0;
    flags.store(at[0], @splat(1));
    _ = visible.atomic(at, .Max, 1 << 40);
    sum[1] += sums.at(@intCast(at[0])).atomic(at, .Sub, 1) + gpu.float(lower(least, at));
    colour.* = sum + table.fetch(table.size() - 1);
}
