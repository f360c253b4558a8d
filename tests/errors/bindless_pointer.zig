const gpu = @import("shader");
const lists = gpu.bufferArray(u32, "lists", null, .{ .binding = 0 });

noinline fn clear(item: *u32) void {
    item.* = 0;
}

export fn main() callconv(gpu.compute(1, 1, 1)) void {
    clear(&lists[gpu.workgroup_id[0]].items[1]);
}
