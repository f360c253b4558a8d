//! The stages that several scenes share, as `corners.vert` and its like have them.

const gpu = @import("shader");

pub const Tinted = struct { tint: gpu.Vec3 };
pub const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

/// Makes entry points of those that are named.
pub fn use(comptime stages: []const @EnumLiteral()) void {
    for (stages) |stage| @export(&@field(@This(), @tagName(stage)), .{ .name = @tagName(stage) });
}

fn corners() callconv(gpu.vertex) void {
    gpu.position.* = gpu.join(gpu.inputs(struct { corner: gpu.Vec2 }).corner, .{ 0, 1 });
}

fn tint() callconv(gpu.fragment) void {
    colour.* = gpu.join(gpu.inputs(Tinted).tint, 1);
}

fn facing() callconv(gpu.fragment) void {
    colour.* = gpu.vec(.{ gpu.rg(gpu.inputs(Tinted).tint), @intFromBool(!gpu.front_facing), 1 });
}

const Patch = struct {
    tint: gpu.Vec3,

    pub const options = .{ .tint = .{ .patch = true } };
};

fn patches() callconv(gpu.tessellation.control(4)) void {
    gpu.outputPositions(4)[gpu.invocation_id] = gpu.inputPositions(4)[gpu.invocation_id];
    gpu.outputs(Patch, .{ .tint = if (gpu.primitive_id == 0) .{ 1, 0, 0 } else .{ 0, 1, 0 } });
    gpu.tessellation.outer.* = .{ 3.5, 2.5, 1, 1 };
    gpu.tessellation.inner.* = .{ 2, 2 };
}

const seen = gpu.storage(extern struct { bits: [2]u32 }, "seen", .{ .binding = 0 });
const points = gpu.buffer(u32, "points", .{ .binding = 1 });

/// Counts the points on two edges, and hands the patch's tint on.
fn evaluate() void {
    const at = gpu.xy(gpu.tessellation.tess_coord);
    for (0..2) |edge| {
        if (gpu.lane(at, edge) != 0) continue;
        const bit = @as(u32, 1) << @round(gpu.lane(at, 1 - edge) * 31);
        if (@atomicRmw(u32, &seen.bits[edge], .Or, bit, .monotonic) & bit == 0) _ = @atomicRmw(u32, &points[edge], .Add, 1, .monotonic);
    }
    gpu.outputs(Tinted, .{ .tint = gpu.inputs(Patch).tint });
}

fn evaluateSquare() void {
    const at, const in = .{ gpu.tessellation.tess_coord, gpu.inputPositions(4) };
    gpu.position.* = gpu.mix(gpu.mix(in[0], in[1], at[0]), gpu.mix(in[2], in[3], at[0]), at[1]);
    evaluate();
}

fn triangles() callconv(gpu.tessellation.evaluation(.{ .order = .cw })) void {
    const at, const in = .{ gpu.tessellation.tess_coord, gpu.inputPositions(4) };
    gpu.position.* = gpu.mul(at[2], in[0]) + gpu.mul(at[0], in[1]) + gpu.mul(at[1], in[2]);
    evaluate();
}

fn quads() callconv(gpu.tessellation.evaluation(.{ .domain = .quads, .spacing = .fractional_odd })) void {
    evaluateSquare();
}

fn isolines() callconv(gpu.tessellation.evaluation(.{ .domain = .isolines, .spacing = .fractional_even })) void {
    evaluateSquare();
}
