//! The text of `@import("builtin")`.

use crate::embedded;
use crate::sema::Query;
use crate::target::Optimize;

impl<'a> Query<'_, 'a> {
    /// The facts of this compilation, then what std derives from them.
    pub(super) fn builtin_source(&self) -> &'a str {
        let request = self.program.request;
        let optimize = match request.optimize {
            Optimize::Debug => "debug",
            Optimize::Safe => "safe",
            Optimize::Fast => "fast",
            Optimize::Small => "small",
        };
        let (is_test, strip) = (self.program.is_testing(), request.strip);
        let facts = format!(
            "pub const optimize: std.lang.Optimize = .{optimize};\n\
             pub const is_test = {is_test};\n\
             pub const strip_debug_info = {strip};\n"
        );
        let rest = embedded::file("lang/builtin_module.zig").unwrap_or_default();
        self.program.arena.alloc_str(&[&facts, &self.machine_source(), rest].concat())
    }

    /// The declarations whose types differ between the embedded library and Zig's.
    fn machine_source(&self) -> String {
        let target = self.program.target;
        let (os, model) = (target.os.name(), &target.cpu_model);
        let features: String = target.enabled.iter().map(|feature| format!(".{feature},")).collect();
        let cpu = format!(".arch = .spirv{}, .model = &std.Target.spirv.cpu.{model}", target.pointer_bits);
        if self.program.request.zig_lib_dir.is_none() {
            return format!(
                "pub const os: std.Target.Os = .{{ .tag = .{os} }};\n\
                 pub const cpu: std.Target.Cpu = .{{ {cpu}, .features = .{{ .enabled = &.{{ {features} }} }} }};\n\
                 const Version = struct {{ major: usize, minor: usize, patch: usize }};\n"
            );
        }
        let (bits, heap_size) = (target.pointer_bits, self.program.request.heap_size);
        format!(
            "pub const os = std.Target.Os.Tag.defaultVersionRange(.{os}, .spirv{bits}, abi);\n\
             pub const cpu: std.Target.Cpu = .{{ {cpu}, .features = std.Target.spirv.featureSet(&.{{ {features} }}) }};\n\
             pub const heap_size = {heap_size};\n\
             const Version = std.SemanticVersion;\n"
        )
    }
}
