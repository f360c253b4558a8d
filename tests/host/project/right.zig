const std = @import("std");
const kernels = @import("kernels");
const physics = @import("physics");
const zspv = @import("zspv");
const expectEqual = std.testing.expectEqual;

test "a shared struct, push constants and a specialization constant" {
    for ([_]?[:0]const u8{ null, "interpreter" }) |selector| {
        const device = try zspv.Device.open(.{ .selector = selector });
        defer device.deinit();
        var expected: [11]physics.Particle = undefined;
        for (&expected, 0..) |*particle, index| {
            particle.* = .{ .position = .{ 1, 2, 3 }, .speed = @floatFromInt(index), .state = .moving, .is_seen = false };
        }

        const kernel = try device.load(kernels, .advance, .{ .is_paused = false });
        defer kernel.deinit();
        const particles = try device.upload(physics.Particle, &expected);
        defer particles.deinit();
        try kernel.run(particles.len, .{ .particles = particles, .step = .{ .seconds = 0.25, .repeats = 2 } });

        try kernel.dispatch(.{ 2, 1, 1 }, .{ .particles = particles, .step = kernels.push_constants.step{ .seconds = 0.25, .repeats = 1 } });
        for (&expected) |*particle| for (0..3) |_| particle.advance(0.25);
        var found: [expected.len]physics.Particle = undefined;
        try particles.read(0, &found);
        try std.testing.expectEqualDeep(expected, found);
    }
}

test "device addresses, a uniform buffer and a header" {
    const device = try zspv.Device.open(.{});
    defer device.deinit();

    const nodes = try device.alloc(physics.Node, 2);
    defer nodes.deinit();
    const head = try nodes.address();
    try nodes.write(0, &.{ .{ .next = head.add(1), .value = 30 }, .{ .next = .none, .value = 40 } });

    const list = try device.upload(physics.List, &.{.{ .head = head, .turn = .identity }});
    defer list.deinit();
    const sums = try device.alloc(kernels.buffers.sums, 2);
    defer sums.deinit();
    try sums.writeHeader(.{ .count = 5, .items = .{} });
    const kernel = try device.load(kernels, .walk, .{});
    defer kernel.deinit();
    try kernel.run(1, .{ .list = list, .sums = sums });
    var found: [2]u32 = undefined;
    try sums.read(0, &found);
    try expectEqual(.{ 30, 41 }, found);
    try expectEqual(7, (try sums.readHeader()).count);
}

test "an array of descriptors, two axes, and errors" {
    const device = try zspv.Device.open(.{});
    defer device.deinit();
    const planes = [_]zspv.Buffer(u8){ try device.upload(u8, "abcdefgh"), try device.alloc(u8, 8) };
    defer for (planes) |plane| plane.deinit();
    const kernel = try device.load(kernels, .copy, .{});
    defer kernel.deinit();
    try kernel.run(.{ 3, 2 }, .{ .planes = planes });
    var found: [8]u8 = undefined;
    try planes[1].read(0, &found);
    try std.testing.expectEqualStrings("bcdefghi", &found);

    std.testing.log_level = .err;
    try std.testing.expectError(error.InvalidArgument, kernel.run(1, .{ .planes = planes[0..1] }));
    try std.testing.expectStringEndsWith(zspv.lastError(), "needs 2 buffers, and has 1");
    try std.testing.expectError(error.InvalidArgument, planes[0].read(std.math.maxInt(usize), &found));
    try std.testing.expectError(error.Unsupported, kernel.dispatch(@splat(std.math.maxInt(u32)), .{ .planes = planes }));
}
