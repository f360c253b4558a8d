const gpu = @import("shader");

const count = gpu.specConstant(u32, "COUNT", .{ .id = 0, .default = 2 });
const numbers = gpu.storage(extern struct { items: gpu.Items(u32) }, "numbers", .{ .binding = 0, .length = count.length });
const copies = gpu.storageArray(extern struct { item: u32 }, "copies", null, .{ .binding = 1, .length = count.length });
const tile = gpu.sharedArray(u32, "tile", count.length);

export fn main() callconv(gpu.compute(1, 1, 1)) void {
    @memcpy(tile[0..tile.len], numbers.items[0..numbers.items.len]);
    for (numbers.items[0..count.get()], 1..) |*item, back| item.* = tile[tile.len - back];
    copies[copies.len - 1].item = tile[tile.len - 1];
}
