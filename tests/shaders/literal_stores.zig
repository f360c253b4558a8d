//! Literals that read, through a callee or another variable, the shared memory that they are being stored to,
//! and a loop that writes the array over which it runs.

const Lanes = @Vector(2, u32);
const Data = extern struct { direct: Lanes, called: Lanes, aliased: Lanes, left: Lanes, staged: Lanes, sums: [4]u32 };
const data = @extern(*addrspace(.storage_buffer) Data, .{ .name = "data", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const alias = @extern(*addrspace(.storage_buffer) Data, .{ .name = "alias", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
var staged: [2]u32 addrspace(.shared) = undefined;

fn calledLane() u32 {
    return data.called[0];
}

fn nextLane() u32 {
    return calledLane() + 1;
}

export fn main() callconv(.{ .spirv_kernel = .{ .x = 1, .y = 1, .z = 1 } }) void {
    data.direct = .{ 10, data.direct[0] + 1 };
    data.called = .{ 20, nextLane() };
    data.aliased = .{ 30, alias.aliased[0] + 1 };
    staged = .{ 0, 0 };
    staged = if (data.direct[0] == 10) .{ 50, staged[0] + 1 } else .{ 0, 0 };
    data.staged = staged;
    data.sums = .{ 1, 2, 3, 4 };
    for (data.sums, 1..) |item, next| data.sums[next % 4] += item;
    data.left = .{ 40, if (data.direct[0] == 10) return else 41 };
}
