export fn fault1() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .sampled = f32 }, .format = .unknown, .dim = .@"2d", .depth = .unknown, .access = .read_only, .arrayed = false, .multisampled = false } });
}
export fn fault2() void {
    _ = @SpirvType(.{ .image = .{ .usage = .storage, .format = .unknown, .dim = .@"2d", .depth = .unknown, .access = .read_only, .arrayed = false, .multisampled = false } });
}
export fn fault3() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .unknown = f32 }, .format = .unknown, .dim = .@"2d", .depth = .unknown, .access = .unknown, .arrayed = false, .multisampled = false } });
}
export fn fault4() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .sampled = void }, .format = .unknown, .dim = .@"2d", .depth = .unknown, .access = .unknown, .arrayed = false, .multisampled = false } });
}
export fn fault5() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .sampled = f16 }, .format = .unknown, .dim = .@"2d", .depth = .unknown, .access = .unknown, .arrayed = false, .multisampled = false } });
}
export fn fault6() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .sampled = bool }, .format = .unknown, .dim = .@"2d", .depth = .unknown, .access = .unknown, .arrayed = false, .multisampled = false } });
}
export fn fault7() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .sampled = f32 }, .format = .r32u, .dim = .@"2d", .depth = .unknown, .access = .unknown, .arrayed = false, .multisampled = false } });
}
