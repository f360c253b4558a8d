//! WebGPU has the words of a uniform buffer only in vectors of four.

const gpu = @import("shader");

const Settings = extern struct { low: u8, high: i8, count: u16, scale: u32, pair: @Vector(2, u16), last: u16 align(16) };

const settings = gpu.uniform(Settings, "settings", .{ .binding = 0 });
const results = gpu.buffer(u32, "results", .{ .binding = 1 });

export fn main() callconv(gpu.compute(1, 1, 1)) void {
    results[0..4].* = .{ settings.low, @bitCast(@as(i32, settings.high)), settings.count, settings.scale };
    results[4..7].* = .{ settings.pair[0], settings.pair[1], settings.last };
}
