// flags: -mcpu generic+v1_0
// flags: -mcpu generic+v1_1
// flags: -mcpu generic+v1_2
// flags: -mcpu generic+v1_3
// flags: -mcpu generic+v1_4
// flags: -mcpu generic+v1_5
// flags: -mcpu generic+v1_6
// flags: -target spirv32-opengl
// flags: -target spirv64-vulkan
// flags: -target spirv64-vulkan -mcpu generic
// has: OpSource Zig
// has: OpExecutionMode %main LocalSize 8 4 2
// has: NonWritable
// lacks: Int8
// lacks: Int16
const std = @import("std");
const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const in = @extern(*addrspace(.storage_buffer) const Words, .{ .name = "in", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });
var calls: u8 = 1;
var tile: [8]@Vector(2, u32) addrspace(.shared) = undefined;

noinline fn count() u32 {
    calls *%= 3;
    return calls;
}

export fn main() callconv(.{ .spirv_kernel = .{ .x = 8, .y = 4, .z = 2 } }) void {
    const lane = std.spirv.local_invocation_id[0];
    tile[lane] = if (lane < 3) @splat(count()) else .{ in.data[lane], std.spirv.workgroup_size[1] };
    std.spirv.workgroupBarrier();
    out.data[lane] = @atomicRmw(u32, &out.data[9], .Nand, tile[7 - lane][1], .seq_cst);
}
