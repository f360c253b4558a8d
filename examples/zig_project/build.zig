// build.zig
const std = @import("std");

pub fn build(b: *std.Build) void {
    const zspv = b.dependency("zspv", .{});
    const host = b.createModule(.{ .root_source_file = b.path("src/main.zig"), .target = b.graph.host });
    host.addImport("zspv", zspv.module("zspv"));
    host.addImport("kernel", @import("zspv").addShader(zspv, .{ .root_source_file = b.path("src/kernel.zig") }));
    const program = b.addExecutable(.{ .name = "digits", .root_module = host });
    b.step("run", "Run the kernel").dependOn(&b.addRunArtifact(program).step);
}
