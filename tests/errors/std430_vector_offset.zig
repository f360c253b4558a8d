const Body = extern struct { mass: f32, position: @Vector(4, f32) align(4) };
const body = @extern(*addrspace(.storage_buffer) Body, .{ .name = "body", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

export fn main() callconv(.kernel) void {
    body.mass = 1;
}
