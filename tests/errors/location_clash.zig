const V4 = @Vector(4, f32);
const weights = @extern(*addrspace(.output) [2]V4, .{ .name = "weights", .decoration = .{ .location = 0 } });
const normal = @extern(*addrspace(.output) V4, .{ .name = "normal", .decoration = .{ .location = 1 } });

export fn main() callconv(.spirv_vertex) void {
    weights[0] = @splat(1);
    normal.* = @splat(0);
}
