//! Literals whose items cannot see the memory that they are stored to. Each of the three is one store.

const Lanes = @Vector(4, f32);
const Data = extern struct { before: [4]Lanes, after: [4]Lanes, chosen: Lanes };
const data = @extern(*addrspace(.storage_buffer) Data, .{ .name = "data", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const row = @extern(*addrspace(.input) u32, .{ .name = "row", .decoration = .{ .flat = 0 } });
const colour = @extern(*addrspace(.output) Lanes, .{ .name = "colour", .decoration = .{ .location = 0 } });

noinline fn channel(index: u32) f32 {
    return @sqrt(data.before[index][0]);
}

export fn main() callconv(.spirv_fragment) void {
    colour.* = .{ channel(0), channel(1), channel(2), 1 };
    data.after[row.*] = .{ data.before[row.*][1], data.before[row.*][0], channel(3), 0 };
    data.chosen = if (row.* == 0) .{ 1, channel(0), 0, 0 } else data.chosen * data.chosen;
}
