//! zspv as a Zig package. `docs/zig.md` shows how to use it.
//!
//! In a checkout, `zig build --prefix DIR` installs the compiler, the C libraries and their header.

const std = @import("std");
const shaders = @import("host/build/shaders.zig");
const tools = @import("host/build/tools.zig");

pub const ShaderOptions = shaders.Options;
pub const addShader = shaders.addShader;
pub const compile = shaders.compile;
pub const reflect = shaders.reflect;

pub fn build(b: *std.Build) void {
    const target = b.standardTargetOptions(.{});
    const found = tools.find(b, .{
        .version = @import("build.zig.zon").version,
        .target = target,
        .compiler = b.option([]const u8, "compiler", "The zspv to run (default: the one on the PATH, or else cargo builds it)"),
        .library = b.option(std.Build.LazyPath, "library", "The static C library (default: the one installed with that zspv)"),
        .cargo_profile = b.option([]const u8, "cargo_profile", "The profile that cargo builds with (default: release)") orelse "release",
    });
    b.addNamedLazyPath("compiler", found.compiler);
    b.addNamedLazyPath("library", found.library);
    b.addNamedLazyPath("include", b.path("host/c"));

    const shader = b.addModule("shader", .{ .root_source_file = b.path("std/shader.zig") });
    const runtime = b.addModule("zspv", .{
        .root_source_file = b.path("host/zig/zspv.zig"),
        .target = target,
        .imports = &.{.{ .name = "shader", .module = shader }},
        .link_libc = true,
    });
    runtime.addObjectFile(found.library);
    for (tools.systemLibraries(target.result)) |name| runtime.linkSystemLibrary(name, .{ .use_pkg_config = .no });

    if (b.isRoot()) tools.install(b, found);
}
