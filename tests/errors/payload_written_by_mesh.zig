const gpu = @import("shader");

export fn main() callconv(gpu.mesh.shader(.{})) void {
    gpu.mesh.payload(u32, "count").* = 1;
}
