//! Meshlet culling: a task shader drops the parts of a globe that face away or are cut out, and starts the rest.
//!
//! zspv run examples/meshlets.zig --groups 12 -o meshlets.png

const gpu = @import("shader");
const camera = @import("library/camera.zig");
const Vec3 = gpu.Vec3;

/// Each task workgroup judges one ring of meshlets, and each meshlet is a square of quads.
const ring = 32;
const side = 3;
const vertices = (side + 1) * (side + 1);
const triangles = 2 * side * side;

const eye: Vec3 = .{ 0, 1.1, 2.7 };
const to_clip = camera.toClip(eye, @splat(0));
const pi = 3.141592653589793;

const visible = gpu.mesh.payload(struct { row: u32, rows: u32, columns: [ring]u32 }, "visible");
var count: u32 addrspace(.shared) = undefined;

const Face = struct {
    tint: Vec3,

    pub const options = .{ .tint = .{ .per_primitive = true } };
};

/// A point of the globe, from a position that counts meshlets.
fn surface(at: gpu.Vec2, rows: u32) Vec3 {
    const around, const down = at * gpu.vec2(2 * pi / @as(f32, ring), pi / gpu.float(rows));
    return .{ @sin(down) * @sin(around), @cos(down), @sin(down) * @cos(around) };
}

export fn task() callconv(gpu.mesh.task(ring, 1, 1)) void {
    const column, const row, const rows = .{ gpu.local_invocation_index, gpu.workgroup_id[0], gpu.num_workgroups[0] };
    if (column == 0) count, visible.row, visible.rows = .{ 0, row, rows };
    gpu.barrier();
    // On a unit sphere the centre is also the normal, and the rest of the meshlet turns by at most this much.
    const centre, const spread = .{ surface(gpu.add(gpu.vec(.{ column, row }), 0.5), rows), 0.2 };
    const faces_away = gpu.dot(centre, gpu.normalize(eye - centre)) < -spread;
    const is_cut_out = gpu.distance(centre, gpu.normalize(.{ 1, 1, 2 })) < 0.45;
    if (!faces_away and !is_cut_out) visible.columns[@atomicRmw(u32, &count, .Add, 1, .monotonic)] = column;
    gpu.barrier();
    gpu.mesh.emitTasks(count, 1, 1);
}

export fn mesh() callconv(gpu.mesh.shader(.{ .x = triangles, .max_vertices = vertices, .max_primitives = triangles })) void {
    gpu.mesh.setOutputs(vertices, triangles);
    const index = gpu.local_invocation_index;
    const meshlet = gpu.vec(.{ visible.columns[gpu.workgroup_id[0]], visible.row });
    if (index < vertices) {
        const within = gpu.div(gpu.vec(.{ index % (side + 1), index / (side + 1) }), side);
        gpu.outputPositions(vertices)[index] = to_clip.mul(gpu.join(surface(meshlet + within, visible.rows), 1));
    }
    const quad = index / 2;
    const first = quad + quad / side;
    gpu.mesh.triangles(triangles)[index] = .{ first + 1, first + side + 1, first + index % 2 * (side + 2) };
    const hue = gpu.fma(gpu.cos(gpu.add(gpu.dot(meshlet, .{ 2.4, 1.1 }), .{ 0, 2, 4 })), 0.35, 0.6);
    gpu.outputsAt(Face, triangles, index, .{ .tint = gpu.mul(hue, 1 - 0.15 * gpu.float(index % 2)) });
}

export fn fragment() callconv(gpu.fragment) void {
    gpu.outputs(struct { colour: gpu.Vec4 }, .{ .colour = gpu.join(gpu.inputs(Face).tint, 1) });
}
