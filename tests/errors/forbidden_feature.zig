// flags: -mcpu vulkan_v1_2-float64
const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

export fn main() callconv(.kernel) void {
    const wide: f64 = @floatFromInt(out.data[0]);
    out.data[1] = @trunc(@sqrt(wide));
}
