//! Compiles a shader with zspv, and embeds it in a program that shares a struct with it: `zig build run`.

const std = @import("std");

pub fn build(b: *std.Build) void {
    const zspv = b.option([]const u8, "zspv", "The compiler to run (default: zspv, from the PATH)") orelse "zspv";
    const library = b.option([]const u8, "library", "The path of std/shader.zig in zspv's source");

    const compile = b.addSystemCommand(&.{ zspv, "build" });
    compile.addFileArg(b.path("src/lighting.zig"));
    compile.addArg("-o");
    const module = compile.addOutputFileArg("lighting.spv");
    // This is how Zig learns of the files that the shader imports.
    compile.addArg("--depfile");
    _ = compile.addDepFileOutputArg("lighting.d");

    const program = b.addExecutable(.{
        .name = "host",
        .root_module = b.createModule(.{
            .root_source_file = b.path("src/main.zig"),
            .target = b.standardTargetOptions(.{}),
            .optimize = b.standardOptimizeOption(.{}),
        }),
    });
    program.root_module.addAnonymousImport("lighting.spv", .{ .root_source_file = module });
    program.root_module.addAnonymousImport("shader", .{
        .root_source_file = if (library) |path| .{ .cwd_relative = path } else b.path("../../std/shader.zig"),
    });

    b.installArtifact(program);
    b.getInstallStep().dependOn(&b.addInstallFile(module, "lighting.spv").step);
    b.step("run", "Run the host program").dependOn(&b.addRunArtifact(program).step);
}
