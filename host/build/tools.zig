//! Finds the compiler and the C library that go with this package, or has cargo build them.

const std = @import("std");
const Build = std.Build;
const LazyPath = Build.LazyPath;

pub const Wanted = struct {
    version: []const u8,
    /// That of the program which links the library.
    target: Build.ResolvedTarget,
    compiler: ?[]const u8,
    library: ?LazyPath,
    cargo_profile: []const u8,
};

/// A path that nothing uses costs nothing. One that cannot be had fails the steps that use it, and says why.
pub const Found = struct {
    compiler: LazyPath,
    library: LazyPath,
    shared_library: LazyPath,
};

pub fn find(b: *Build, wanted: Wanted) Found {
    var found = buildWithCargo(b, wanted);
    if (wanted.compiler) |given| {
        if (hasVersion(b, given, wanted.version)) {
            useInstallation(b, given, &found);
        } else {
            found.compiler = failure(b, b.fmt("the option 'compiler' names '{s}', which is not zspv {s}", .{ given, wanted.version }));
        }
    } else if (!b.isRoot()) {
        const on_path = b.findProgram(.{ .names = &.{"zspv"} });
        if (on_path != null and hasVersion(b, on_path.?, wanted.version)) useInstallation(b, on_path.?, &found);
    }
    if (wanted.library) |given| {
        found.library = given;
    } else if (!isLikeHost(b, wanted.target.result)) {
        found.library = failure(b, "to run kernels on another target, build zspv's C library for it with " ++
            "'cargo build --release --example zspv --target TRIPLE', and give that as the option 'library'");
    }
    return found;
}

/// Lays the files out as `useInstallation` looks for them.
pub fn install(b: *Build, found: Found) void {
    const names: Names = .of(b.graph.host.result);
    b.getInstallStep().dependOn(&b.addInstallBinFile(found.compiler, names.compiler).step);
    b.getInstallStep().dependOn(&b.addInstallLibFile(found.library, names.library).step);
    b.getInstallStep().dependOn(&b.addInstallLibFile(found.shared_library, names.shared_library).step);
    b.getInstallStep().dependOn(&b.addInstallHeaderFile(b.path("host/c/zspv.h"), "zspv.h").step);
}

/// What Rust's standard library needs beside libc.
pub fn systemLibraries(target: std.Target) []const []const u8 {
    if (target.os.tag == .windows) return &.{ "ws2_32", "userenv", "ntdll", "dbghelp" };
    return if (target.os.tag.isDarwin()) &.{} else &.{"unwind"};
}

const Names = struct {
    compiler: []const u8 = "zspv",
    library: []const u8 = "libzspv.a",
    shared_library: []const u8 = "libzspv.so",

    fn of(host: std.Target) Names {
        if (host.os.tag == .windows) return .{ .compiler = "zspv.exe", .library = "zspv.lib", .shared_library = "zspv.dll" };
        return if (host.os.tag.isDarwin()) .{ .shared_library = "libzspv.dylib" } else .{};
    }
};

fn hasVersion(b: *Build, compiler: []const u8, version: []const u8) bool {
    // Zig cannot know when the answer would change.
    b.graph.poisonCache();
    return switch (b.runFallible(&.{ compiler, "--version" }, .{ .stderr_behavior = .ignore })) {
        .success => |printed| std.mem.eql(u8, std.mem.trimEnd(u8, printed, "\r\n"), b.fmt("zspv {s}", .{version})),
        else => false,
    };
}

/// Takes this compiler, and the library in the `lib` beside its `bin` if there is one.
fn useInstallation(b: *Build, compiler: []const u8, found: *Found) void {
    const path = if (std.fs.path.dirname(compiler) == null) b.findProgram(.{ .names = &.{compiler} }) orelse compiler else compiler;
    found.compiler = b.graph.cwdRelativePath(path);
    const library = b.pathResolve(&.{ path, "..", "..", "lib", Names.of(b.graph.host.result).library });
    std.Io.Dir.cwd().access(b.graph.io, library, .{}) catch return;
    found.library = b.graph.cwdRelativePath(library);
}

fn isLikeHost(b: *Build, target: std.Target) bool {
    const host = b.graph.host.result;
    return target.cpu.arch == host.cpu.arch and target.os.tag == host.os.tag and target.isMuslLibC() == host.isMuslLibC();
}

fn buildWithCargo(b: *Build, wanted: Wanted) Found {
    const cargo = b.findProgram(.{ .names = &.{"cargo"} }) orelse {
        const missing = failure(b, b.fmt(
            "there is no cargo on the PATH to build zspv {s} with. Install Rust; or build zspv elsewhere with " ++
                "'zig build --prefix DIR', and put DIR/bin on the PATH or give its zspv as the option 'compiler'",
            .{wanted.version},
        ));
        return .{ .compiler = missing, .library = missing, .shared_library = missing };
    };
    const run = b.addSystemCommand(&.{ cargo, "build", "--quiet", "--locked", "--bin", "zspv", "--example", "zspv" });
    run.addArgs(&.{ "--profile", wanted.cargo_profile, "--target-dir" });
    const target_directory = run.addOutputDirectoryArg2("cargo", .{ .make_absolute = true });
    run.setName("build zspv with cargo (minutes, the first time)");
    run.setCwd(b.path(""));
    run.expectExitCode(0);
    // Only cargo knows what it reads. The directory is the same each time, so it does nothing twice.
    run.has_side_effects = true;

    const is_dev = std.mem.eql(u8, wanted.cargo_profile, "dev");
    const output = target_directory.path(b, if (is_dev) "debug" else wanted.cargo_profile);
    const names: Names = .of(b.graph.host.result);
    return .{
        .compiler = output.path(b, names.compiler),
        .library = output.path(b, "examples").path(b, names.library),
        .shared_library = output.path(b, "examples").path(b, names.shared_library),
    };
}

/// A path that fails whichever step needs it.
fn failure(b: *Build, message: []const u8) LazyPath {
    const files = b.addWriteFiles();
    files.step.dependOn(&b.addFail(message).step);
    return files.add("missing.a", "");
}
