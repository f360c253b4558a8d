//! `nbody.zig` again, with a slice and methods in place of indices.

const std = @import("std");

const Vec3 = @Vector(3, f32);
const Vec4 = @Vector(4, f32);
const Buffer = extern struct { bodies: @SpirvType(.{ .runtime_array = Body }) };
const input = @extern(*addrspace(.storage_buffer) const Buffer, .{
    .name = "input",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } },
});
const output = @extern(*addrspace(.storage_buffer) Buffer, .{
    .name = "output",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } },
});

const count = 2048;
const softening = 0.01;
const time_step: Vec3 = @splat(0.001);

fn xyz(v: Vec4) Vec3 {
    return .{ v[0], v[1], v[2] };
}

const Body = extern struct {
    /// The last lane is the mass.
    position: Vec4,
    velocity: Vec4,

    fn pullOn(body: Body, point: Vec3) Vec3 {
        const offset = xyz(body.position) - point;
        const inverse = 1 / @sqrt(@reduce(.Add, offset * offset) + softening);
        return offset * @as(Vec3, @splat(body.position[3] * inverse * inverse * inverse));
    }

    fn advance(body: *Body, acceleration: Vec3) void {
        const velocity = xyz(body.velocity) + acceleration * time_step;
        const position = xyz(body.position) + velocity * time_step;
        body.position = .{ position[0], position[1], position[2], body.position[3] };
        body.velocity = .{ velocity[0], velocity[1], velocity[2], 0 };
    }
};

fn totalPull(bodies: []addrspace(.storage_buffer) const Body, point: Vec3) Vec3 {
    var sum: Vec3 = @splat(0);
    for (bodies) |body| sum += body.pullOn(point);
    return sum;
}

export fn main() callconv(.{ .spirv_kernel = .{ .x = 64, .y = 1, .z = 1 } }) void {
    const i = std.spirv.global_invocation_id[0];
    var body = input.bodies[i];
    body.advance(totalPull(input.bodies[0..count], xyz(body.position)));
    output.bodies[i] = body;
}
