//! The steps that compile a shader and describe it to its host.

const std = @import("std");
const Build = std.Build;
const LazyPath = Build.LazyPath;
const Module = Build.Module;

pub const Options = struct {
    root_source_file: LazyPath,
    /// What the shader may import by name, with all that those modules import by now. `shader` is always there.
    imports: []const Module.Import = &.{},
    /// A triple of zspv's, such as "spirv64-vulkan". By default, "spirv32-vulkan".
    target: ?[]const u8 = null,
    /// The value of `-mcpu`.
    cpu: ?[]const u8 = null,
    /// `.small` leaves out names, so that the host has only numbers for resources and fields.
    optimize: std.lang.Optimize = .fast,
    /// The standard library of the Zig that is building, or zspv's own.
    std: enum { zig, embedded } = .zig,
    /// A `zspv.json`. None is looked for, since Zig would not notice one appear.
    project: ?LazyPath = null,
    /// Any other options of `zspv build`.
    arguments: []const []const u8 = &.{},
};

/// Compiles a shader, and gives the module that `zspv reflect --zig` writes for it.
pub fn addShader(zspv: *Build.Dependency, options: Options) *Module {
    return reflect(zspv, compile(zspv, options));
}

/// Compiles a shader, and gives its `.spv` file.
pub fn compile(zspv: *Build.Dependency, options: Options) LazyPath {
    const run = command(zspv, "build");
    run.addArgs(&.{ "-O", @tagName(options.optimize) });
    if (options.target) |triple| run.addArgs(&.{ "-target", triple });
    if (options.cpu) |cpu| run.addArgs(&.{ "-mcpu", cpu });
    switch (options.std) {
        .zig => run.addDirectoryArg2(.zig_lib, .{ .prefix = "--zig-lib-dir=" }),
        .embedded => run.addArg("--std=embedded"),
    }
    if (options.project) |file| run.addFileArg2(file, .{ .prefix = "--project=" }) else run.addArg("--project=none");
    run.addArgs(options.arguments);
    addModules(run, zspv.builder.createModule(.{ .root_source_file = options.root_source_file, .imports = options.imports }));

    const stem = std.fs.path.stem(options.root_source_file.getDisplayName());
    run.addArgs(&.{ "--depfile-format=zig", "--depfile" });
    _ = run.addDepFileOutputArg2("shader.d", .{});
    run.addArg("-o");
    const module = run.addOutputFileArg2(zspv.builder.fmt("{s}.spv", .{stem}), .{});
    run.setName(zspv.builder.fmt("compile shader {f}", .{options.root_source_file}));
    return module;
}

/// The module that `zspv reflect --zig` writes for a `.spv` file from any compiler.
pub fn reflect(zspv: *Build.Dependency, spv: LazyPath) *Module {
    const run = command(zspv, "reflect");
    run.addFileArg2(spv, .{});
    run.addArgs(&.{ "--zig", "-o" });
    const source = run.addOutputFileArg2("bindings.zig", .{});
    run.setName("write a shader's bindings");
    return zspv.builder.createModule(.{ .root_source_file = source });
}

/// As a file, the compiler is an input of the step, so that another one makes it run again.
fn command(zspv: *Build.Dependency, name: []const u8) *Build.Step.Run {
    const run = zspv.builder.addRunFile(zspv.namedLazyPath("compiler"));
    run.addArgs(&.{ name, "--format=zig" });
    return run;
}

/// Gives `--dep` and `-M` for `root`, and then for each module that it reaches.
fn addModules(run: *Build.Step.Run, root: *Module) void {
    const b = run.step.owner;
    var names: std.array_hash_map.Auto(*Module, []const u8) = .empty;
    names.put(b.allocator, root, "root") catch @panic("OOM");
    var next: usize = 0;
    while (next < names.count()) : (next += 1) {
        const module = names.keys()[next];
        for (module.import_table.keys(), module.import_table.values()) |import, imported| {
            if (!isForShaders(b, imported)) continue;
            if (!names.contains(imported)) names.put(b.allocator, imported, freeName(b, import, names.values())) catch @panic("OOM");
            run.addArgs(&.{ "--dep", b.fmt("{s}={s}", .{ import, names.get(imported).? }) });
        }
        run.addFileArg2(module.root_source_file.?, .{ .prefix = b.fmt("-M{s}=", .{names.values()[next]}) });
    }
}

/// The compiler has its own `shader`, and the package's other module runs kernels. One of only C has nothing to import.
fn isForShaders(package: *Build, module: *Module) bool {
    const root = module.root_source_file orelse return false;
    return root != .src_path or !std.mem.eql(u8, root.src_path.owner.pkg_hash, package.pkg_hash);
}

/// Two modules may be imported under one name, by different modules.
fn freeName(b: *Build, wanted: []const u8, taken: []const []const u8) []const u8 {
    for (taken) |name| {
        if (std.mem.eql(u8, name, wanted)) return freeName(b, b.fmt("{s}_", .{wanted}), taken);
    }
    return wanted;
}
