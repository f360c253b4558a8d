// flags: -target spirv64-opencl
export fn fault1() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .unknown = void }, .format = .unknown, .dim = .@"2d", .depth = .unknown, .access = .unknown, .arrayed = false, .multisampled = false } });
}
export fn fault2() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .sampled = f32 }, .format = .unknown, .dim = .@"2d", .depth = .unknown, .access = .read_only, .arrayed = false, .multisampled = false } });
}
export fn fault3() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .unknown = void }, .format = .r32f, .dim = .@"2d", .depth = .unknown, .access = .read_only, .arrayed = false, .multisampled = false } });
}
export fn fault4() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .unknown = void }, .format = .unknown, .dim = .@"2d", .depth = .unknown, .access = .read_only, .arrayed = false, .multisampled = true } });
}
export fn fault5() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .unknown = void }, .format = .unknown, .dim = .cube, .depth = .unknown, .access = .read_only, .arrayed = false, .multisampled = false } });
}
export fn fault6() void {
    _ = @SpirvType(.{ .image = .{ .usage = .{ .unknown = void }, .format = .unknown, .dim = .@"3d", .depth = .unknown, .access = .read_only, .arrayed = true, .multisampled = false } });
}
