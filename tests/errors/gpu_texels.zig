const Sampler = @SpirvType(.sampler);
export fn fault1() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .storage = u64 }, .format = .r32u, .dim = .@"2d", .depth = .unknown, .access = .unknown, .arrayed = false, .multisampled = false } });
}
export fn fault2() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .storage = u128 }, .format = .unknown, .dim = .@"2d", .depth = .unknown, .access = .unknown, .arrayed = false, .multisampled = false } });
}
export fn fault3() void {
    _ = @as(u8, @bitCast(@as(Sampler, undefined)));
}
export fn fault4() void {
    _ = @sizeOf(union { sampler: Sampler });
}
