//! Each test must fail to compile, with an error that holds its name.

const kernels = @import("kernels");
const physics = @import("physics");
const zspv = @import("zspv");

const step: kernels.push_constants.step = .{ .seconds = 1, .repeats = 1 };

fn run(comptime entry_point: @EnumLiteral(), arguments: anytype) !void {
    try (try (try zspv.Device.open(.{})).load(kernels, entry_point, .{})).run(1, arguments);
}

fn buffer(comptime T: type) !zspv.Buffer(T) {
    return (try zspv.Device.open(.{})).alloc(T, 1);
}

test "'particles' holds 'bindings.types.Particle', not 'f32'" {
    try run(.advance, .{ .particles = try buffer(f32), .step = step });
}

test "'planes' holds 'u8', not 'i8'" {
    try run(.copy, .{ .planes = .{ try buffer(u8), try buffer(i8) } });
}

const Swapped = extern struct { repeats: u32, seconds: f32 };

test "'step' holds 'bindings.types.Step', not 'wrong.Swapped'" {
    try run(.advance, .{ .particles = try buffer(physics.Particle), .step = Swapped{ .repeats = 1, .seconds = 1 } });
}

test "'sums' holds 'bindings.types.Sums', not 'u32'" {
    try run(.walk, .{ .list = try buffer(physics.List), .sums = try buffer(u32) });
}

test "'step' needs the field 'repeats'" {
    try run(.advance, .{ .particles = try buffer(physics.Particle), .step = .{ .seconds = 1 } });
}

test "'advance' needs the argument 'particles'" {
    try run(.advance, .{ .step = step });
}

test "'particles' takes a 'zspv.Buffer', not '[]const u8'" {
    try run(.advance, .{ .particles = @as([]const u8, "text"), .step = step });
}

test "the module has no resource 'plains'" {
    try run(.copy, .{ .plains = try buffer(u8) });
}

test "the module has no entry point 'main'; it has 'advance', 'walk', 'copy'" {
    try run(.main, .{});
}

test "expected type 'bool', found 'comptime_int'" {
    _ = try (try zspv.Device.open(.{})).load(kernels, .advance, .{ .is_paused = 1 });
}
