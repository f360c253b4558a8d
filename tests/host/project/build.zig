//! A project with modules, options and device addresses. `docs/zig.md` quotes from it.

const std = @import("std");

pub fn build(b: *std.Build) void {
    const compiler = b.option([]const u8, "compiler", "As the package takes it");
    const library = b.option(std.Build.LazyPath, "library", "As the package takes it");
    const zspv = b.dependency("zspv", .{ .compiler = compiler, .library = library });

    const options = b.addOptions();
    options.addOption(f32, "drag", b.option(f32, "drag", "How much speed is lost") orelse 0.5);
    const physics = b.createModule(.{ .root_source_file = b.path("physics.zig") });
    physics.addImport("shader", zspv.module("shader"));
    physics.addOptions("options", options);

    const kernels = @import("zspv").addShader(zspv, .{
        .root_source_file = b.path("kernels.zig"),
        .imports = &.{.{ .name = "physics", .module = physics }},
        .target = "spirv64-vulkan",
    });

    const imports: []const std.Build.Module.Import = &.{
        .{ .name = "zspv", .module = zspv.module("zspv") },
        .{ .name = "physics", .module = physics },
        .{ .name = "kernels", .module = kernels },
    };
    const right = b.createModule(.{ .root_source_file = b.path("right.zig"), .target = b.graph.host, .imports = imports });
    b.step("right", "Run the tests").dependOn(&b.addRunArtifact(b.addTest(.{ .root_module = right })).step);
    const wrong = b.createModule(.{ .root_source_file = b.path("wrong.zig"), .target = b.graph.host, .imports = imports });
    b.step("wrong", "Fail to compile").dependOn(&b.addTest(.{ .root_module = wrong }).step);

    // Here one name stands for two modules.
    const other_options = b.addOptions();
    other_options.addOption(u32, "width", 7);
    const file = @import("zspv").compile(zspv, .{
        .root_source_file = b.path("two_options.zig"),
        .imports = &.{ .{ .name = "options", .module = other_options.createModule() }, .{ .name = "physics", .module = physics } },
        .std = .embedded,
    });
    b.getInstallStep().dependOn(&b.addInstallFile(file, "two_options.spv").step);
}
