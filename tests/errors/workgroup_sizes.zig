const gpu = @import("shader");

export fn chosen() callconv(gpu.compute(1, 1, 1)) void {
    _ = gpu.specWorkgroupSize(0, .{ 8, 1, 1 });
    _ = gpu.specWorkgroupSize(3, .{ 8, 1, 1 });
}

export fn fixed() callconv(gpu.compute(2, 2, 1)) void {}

export fn empty() callconv(gpu.compute(1, 1, 1)) void {
    _ = gpu.specWorkgroupSize(0, .{ 8, 0, 1 });
}
