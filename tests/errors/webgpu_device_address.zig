// flags: --profile webgpu -target spirv64-vulkan
const gpu = @import("shader");

const links = gpu.buffer(gpu.Address(u32), "links", .{ .binding = 0 });

export fn main() callconv(gpu.compute(1, 1, 1)) void {
    links[0].pointer().* = 1;
}
