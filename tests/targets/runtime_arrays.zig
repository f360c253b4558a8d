// flags:
// flags: -O debug
// has: OpArrayLength
// has: Offset 16
// has: Workgroup
const Item = extern struct { position: @Vector(4, f32), mass: u32 };
const Items = extern struct { total: u32, all: @SpirvType(.{ .runtime_array = Item }) };
const items = @extern(*addrspace(.global) Items, .{ .name = "items", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const first = @extern(*addrspace(.uniform) const Item, .{ .name = "first", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });

var defined: u32 addrspace(.shared) = undefined;
extern var declared: u32 addrspace(.shared);
const named = @extern(*addrspace(.shared) u32, .{ .name = "named" });

comptime {
    if (@sizeOf(Items) != 16 or @alignOf(Items) != 16) unreachable;
}

export fn main() callconv(.kernel) void {
    // One struct is a block, a member of another, and a local.
    var local: Item = first.*;
    for (&items.all) |item| local.mass += item.mass;
    for (items.all[1..items.total]) |*item| item.* = local;
    items.total = items.all.len + defined + declared + named.*;
}
