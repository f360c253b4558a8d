// The end of `@import("builtin")`. The compiler writes `optimize`, `is_test`, `strip_debug_info`, `os`, `cpu`
// and `Version`.

const std = @import("std");

pub const zig_version: Version = .{ .major = 0, .minor = 17, .patch = 1 };
pub const zig_version_string = "0.17.1";
pub const zig_backend: std.lang.CompilerBackend = .stage2_spirv;
pub const target: std.Target = .{ .cpu = cpu, .os = os, .abi = abi, .ofmt = object_format };
pub const abi: std.Target.Abi = .none;
pub const object_format: std.Target.ObjectFormat = .spirv;
pub const mode = optimize;
pub const output_mode: std.lang.OutputMode = .Obj;
pub const link_mode: std.lang.LinkMode = .static;
pub const unwind_tables: std.lang.UnwindTables = .none;
pub const code_model: std.lang.CodeModel = .default;
pub const single_threaded = false;
pub const link_libc = false;
pub const link_libcpp = false;
pub const have_error_return_tracing = false;
pub const valgrind_support = false;
pub const sanitize_thread = false;
pub const fuzz = false;
pub const position_independent_code = false;
pub const position_independent_executable = false;
pub const omit_frame_pointer = false;
