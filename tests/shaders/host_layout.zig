//! Fields of every size, at the offsets that Zig gives them on a CPU.

const Record = extern struct {
    on: bool,
    tilt: i8,
    scaled: i16,
    bytes: [3]u8,
    long: i64,
    colour: @Vector(4, f32),
    wide: u128,
    word: u32,
};
const record = @extern(*addrspace(.storage_buffer) Record, .{
    .name = "record",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } },
});

export fn main() callconv(.kernel) void {
    const bytes: *addrspace(.storage_buffer) [4]u8 = @ptrCast(&record.word);
    bytes[@intFromBool(record.on)] = 0x42;
    record.on = !record.on;
    record.scaled = @as(i16, record.tilt) * 300;
    record.bytes = .{ 1, 2, 3 };
    record.long = @as(i64, record.tilt) << 33;
    record.colour = .{ 1, 2, 3, 4 };
    record.wide = @as(u128, @as(u8, @bitCast(record.tilt))) << 100 | 7;
}
