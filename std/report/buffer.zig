//! The report of a dispatch or a draw, which all its invocations share. `docs/debugging.md` gives the format.

const failure = @import("failure.zig");
const spirv = @import("../spirv.zig");
const Role = @import("printing.zig").Role;

const is_opencl = @import("builtin").os.tag == .opencl;
const version = 1;
const capacity = 65_536 - 4 - 16 * 10;

const Report = extern struct {
    version: u32,
    /// How many invocations failed, and how many records found no room.
    failed: u32,
    dropped: u32,
    used: u32,
    failures: [16]Failure,
    records: [capacity]u32,
};

/// All who failed at one site, and the details of one of them.
const Failure = extern struct { site: u32, count: u32, stage: u32, id: [3]u32, values: [4]u32 };

/// The compiler replaces this binding.
const bound_report = @extern(*addrspace(.storage_buffer) Report, .{
    .name = "zspv.report",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 0xffff_ffff } },
});
var passed_report: *addrspace(.global) Report = undefined;

/// This invocation's execution model, and its place in that stage.
var stage: u32 = 0;
var id: [3]u32 = @splat(0);
/// The next word of the record that is being written, and the end of that record. While `end` is 0, words are only counted.
var cursor: u32 = 0;
var end: u32 = 0;

inline fn report() if (is_opencl) *addrspace(.global) Report else *addrspace(.storage_buffer) Report {
    return if (is_opencl) passed_report else bound_report;
}

pub fn enterVertex(model: u32) void {
    stage = model;
    id = .{ spirv.vertex_index, spirv.instance_index, 0 };
}

/// The depth tells apart the fragments of one pixel.
pub fn enterFragment(model: u32) void {
    @setRuntimeSafety(false);
    stage = model;
    id = .{ @intFromFloat(spirv.frag_coord[0]), @intFromFloat(spirv.frag_coord[1]), @bitCast(spirv.frag_coord[2]) };
}

pub fn enterPrimitive(model: u32) void {
    stage = model;
    id = .{ spirv.primitive_id, spirv.invocation_id, 0 };
}

pub fn enterTessellated(model: u32) void {
    const coord = @import("../shader/tessellation.zig").tess_coord;
    stage = model;
    id = .{ spirv.primitive_id, @bitCast(coord[0]), @bitCast(coord[1]) };
}

pub fn enterRay(model: u32) void {
    stage = model;
    id = @import("../shader/ray.zig").launch_id;
}

pub fn enterWorkgroup(model: u32) void {
    stage = model;
    id = spirv.global_invocation_id;
}

pub fn enterKernel(model: u32, destination: *addrspace(.global) Report) void {
    passed_report = destination;
    enterWorkgroup(model);
}

pub fn leave() void {
    @setRuntimeSafety(false);
    if (failure.site == 0) return;
    @atomicStore(u32, &report().version, version, .monotonic);
    _ = @atomicRmw(u32, &report().failed, .Add, 1, .monotonic);
    for (&report().failures) |*slot| {
        const owner = @cmpxchgStrong(u32, &slot.site, 0, failure.site, .monotonic, .monotonic) orelse failure.site;
        if (owner != failure.site) continue;
        if (@atomicRmw(u32, &slot.count, .Add, 1, .monotonic) != 0) return;
        slot.stage = stage;
        slot.id = id;
        slot.values = failure.values;
        return;
    }
}

/// A task shader must end by launching its meshes, and one that gets here has not.
pub fn leaveTask() void {
    leave();
    spirv.emitMeshTasks(0, 0, 0);
}

/// Ends a pass over a record's words, and says whether to make another. The first counts them, and if there is room
/// for so many, the second writes them. So a record is whole or absent, whatever the other invocations do meanwhile.
pub fn endPass(role: Role) bool {
    @setRuntimeSafety(false);
    const header = 5;
    const length = header + cursor;
    const was_written = end != 0;
    cursor = 0;
    end = 0;
    if (was_written) return false;
    @atomicStore(u32, &report().version, version, .monotonic);
    // Looking first keeps the count from wrapping around.
    const is_full = @atomicLoad(u32, &report().used, .monotonic) >= capacity;
    const start = if (is_full) capacity else @atomicRmw(u32, &report().used, .Add, length, .monotonic);
    if (start + length > capacity) {
        _ = @atomicRmw(u32, &report().dropped, .Add, 1, .monotonic);
        return false;
    }
    inline for ([header]u32{ length, @backingInt(role) << 16 | stage, id[0], id[1], id[2] }, 0..) |word, at| {
        report().records[start + at] = word;
    }
    cursor = start + header;
    end = start + length;
    return true;
}

pub fn endInputsPass() bool {
    return endPass(.inputs);
}

pub fn put(word: u32) void {
    @setRuntimeSafety(false);
    if (cursor < end) report().records[cursor] = word;
    cursor += 1;
}
