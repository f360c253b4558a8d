//! An OpenCL kernel, which takes its buffers and values as parameters: the distance from each point to a centre.
//!
//! zspv run examples/opencl_kernel.zig -target spirv64-opencl --set points=[[4,5],[6,13]] --set centre=1,1 --set count=2 --set distances=zeros:2

const gpu = @import("shader");

export fn measure(
    points: [*]addrspace(.global) const gpu.Vec2,
    centre: gpu.Vec2,
    count: u32,
    distances: [*]addrspace(.global) f32,
) callconv(gpu.compute(64, 1, 1)) void {
    const index = gpu.global_invocation_id[0];
    if (index < count) distances[index] = gpu.distance(points[index], centre);
}
