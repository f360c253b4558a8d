//! A mesh shader: each workgroup makes one petal of a flower, with no vertex buffer.
//!
//! zspv run examples/mesh_shader.zig --groups 12 --size 400x400 -o mesh_shader.png

const spirv = @import("std").spirv;
const gpu = @import("shader");

/// Each invocation makes one vertex, and the triangles fan out from the first.
const vertices = 32;
const triangles = vertices - 2;
const tau = 6.283185307179586;

const tints = gpu.output([vertices]gpu.Vec3, "tints", .{ .location = 0 });

export fn mesh() callconv(.{ .spirv_mesh = .{ .x = vertices, .max_vertices = vertices, .max_primitives = triangles } }) void {
    const index = gpu.local_invocation_index;
    spirv.setMeshOutputs(vertices, triangles);

    const turn = tau * float(gpu.workgroup_id[0]) / float(gpu.num_workgroups[0]);
    const rotation: gpu.Mat2 = .{ .columns = .{ .{ @cos(turn), @sin(turn) }, .{ -@sin(turn), @cos(turn) } } };
    const along = float(index) / vertices;
    const reach = @sin(along * tau / 2);
    const point = rotation.mul(gpu.vec2(0.9 * reach, 0.16 * reach * @sin(along * tau)));

    spirv.meshPositions(vertices)[index] = gpu.join(point, gpu.vec2(0.5, 1));
    tints[index] = gpu.mix(gpu.vec3(1, 0.9, 0.2), gpu.vec3(0.9, 0.1, 0.5), reach);
    if (index < triangles) spirv.meshTriangleIndices(triangles)[index] = .{ 0, index + 1, index + 2 };
}

fn float(integer: u32) f32 {
    return @floatFromInt(integer);
}

const tint = gpu.input(gpu.Vec3, "tint", .{ .location = 0 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

export fn fragment() callconv(gpu.fragment) void {
    colour.* = gpu.join(tint.*, 1);
}
