//! The host. A renderer would give `module` to `vkCreateShaderModule`, and copy `light` into a uniform buffer.

const std = @import("std");
const Light = @import("light.zig").Light;

const module align(@alignOf(u32)) = @embedFile("lighting.spv").*;

pub fn main() void {
    const light: Light = .{ .to_world = .identity, .direction = .{ 0, 1, 0 } };
    std.debug.print("The shader has {d} bytes, and its uniform {d}.\n", .{ module.len, std.mem.asBytes(&light).len });
    std.debug.print("A floor's brightness is {d}.\n", .{light.brightness(.{ 0, 2, 0 })});
}
