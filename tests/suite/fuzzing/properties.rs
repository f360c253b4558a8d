//! What must hold for any input. The targets in `fuzz/` share this file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use zspv::spirv::{LinkOptions, Module, link};
use zspv::{BlockLayout, Compilation, Optimize, Options, Os, Severity, SourceProvider, Target};

/// Triples with their `-mcpu`, the usual ones several times.
const TARGETS: [(&str, &str); 12] = [
    ("spirv32-vulkan", "vulkan_v1_2"),
    ("spirv32-vulkan", "vulkan_v1_2"),
    ("spirv32-vulkan", "vulkan_v1_2"),
    ("spirv32-vulkan", "generic"),
    ("spirv32-vulkan", "generic+v1_3"),
    ("spirv32-vulkan", "generic+v1_6+variable_pointers"),
    ("spirv64-vulkan", "vulkan_v1_2"),
    ("spirv64-vulkan", "generic+v1_4+variable_pointers"),
    ("spirv32-opengl", "generic"),
    ("spirv32-opencl", "opencl_v2"),
    ("spirv64-opencl", "opencl_v2"),
    ("spirv64-opencl", "generic+v1_4"),
];
const MODES: [(&str, Optimize); 2] = [("fast", Optimize::Fast), ("debug", Optimize::Debug)];
const LAYOUTS: [(&str, BlockLayout); 2] = [("", BlockLayout::Standard), (" --layout scalar", BlockLayout::Scalar)];

/// A target, a mode and a layout. Any number selects one, and 0 the defaults.
#[derive(Clone, Copy)]
pub struct Setting(pub usize);

impl Setting {
    fn parts(self) -> (usize, usize, usize) {
        let rest = self.0 / TARGETS.len();
        (self.0 % TARGETS.len(), rest % MODES.len(), rest / MODES.len() % LAYOUTS.len())
    }

    pub fn flags(self) -> String {
        let (target, mode, layout) = self.parts();
        let (triple, cpu) = TARGETS[target];
        format!("-target {triple} -mcpu {cpu} -O {}{}", MODES[mode].0, LAYOUTS[layout].0)
    }

    pub fn options(self) -> Options {
        let (target, mode, layout) = self.parts();
        let (triple, cpu) = TARGETS[target];
        let mut options = Options::new("main.zig");
        options.target = Target::parse(triple, Some(cpu)).unwrap();
        (options.optimize, options.layout) = (MODES[mode].1, LAYOUTS[layout].1);
        options
    }
}

/// Provides `main.zig` and nothing else, so that no input reaches the disk.
struct OneFile<'a>(&'a [u8]);

impl SourceProvider for OneFile<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.ends_with("main.zig") { Ok(self.0.to_vec()) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        std::path::absolute(path)
    }
}

/// Any source gives a module or an ordinary error, and its diagnostics can be shown.
pub fn compile(source: &[u8], setting: Setting) -> Result<Option<Module>, String> {
    let compilation = zspv::compile(&setting.options(), &OneFile(source));
    show_diagnostics(&compilation)?;
    if compilation.module.is_some() == compilation.has_errors() {
        return Err("there must be either a module or an error".into());
    }
    Ok(compilation.module)
}

/// Inside a declaration that nothing uses, text is parsed and resolved but not analysed.
pub fn parse(text: &[u8]) -> Result<(), String> {
    let source = [b"const @\"the file\" = struct {\n", text, b"\n};"].concat();
    show_diagnostics(&zspv::check(&Setting(0).options(), &OneFile(&source)))
}

fn show_diagnostics(compilation: &Compilation) -> Result<(), String> {
    for diagnostic in &compilation.diagnostics {
        if diagnostic.severity == Severity::Bug || !diagnostic.render(false).contains(diagnostic.severity.name()) {
            return Err(diagnostic.message.clone());
        }
    }
    Ok(())
}

/// An error is what `spirv-val` said.
pub fn validate(module: &Module, setting: Setting) -> Result<(), String> {
    const VULKAN: [&str; 7] =
        ["vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"];
    let (options, minor) = (setting.options(), usize::from(module.version.minor()));
    let environment = match options.target.os() {
        Os::Vulkan => VULKAN[minor],
        Os::OpenGl => "opengl4.5",
        Os::OpenCl => "spv1.6",
    };
    let mut command = Command::new("spirv-val");
    command.args(["--target-env", environment, "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
    command.args((options.layout == BlockLayout::Scalar).then_some("--scalar-block-layout"));
    let mut validator = command.spawn().expect("spirv-val is installed");
    validator.stdin.take().unwrap().write_all(&module.encode()).unwrap();
    let output = validator.wait_with_output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}

/// A shader around a template of inline assembly, which starts on line 7 and has an input of each kind.
pub fn with_assembly(template: &str) -> String {
    let template = template.replace('\n', "\n\\\\");
    format!(
        r#"const Data = extern struct {{ number: u32, ratio: f32, pair: @Vector(2, f32) }};
const data = @extern(*addrspace(.storage_buffer) Data, .{{ .name = "data", .decoration = .{{ .descriptor = .{{ .set = 0, .binding = 0 }} }} }});
const input = &@import("std").spirv.local_invocation_index;
export fn main() callconv(.kernel) void {{
    asm volatile (
        \\%glsl = OpExtInstImport "GLSL.std.450"
        \\{template}
        :
        : [uint] "t" (u32), [int] "t" (i32), [float] "t" (f32), [double] "t" (f64), [bool] "t" (bool),
          [vec2] "t" (@Vector(2, f32)), [number] "" (data.number), [ratio] "" (data.ratio), [pair] "" (data.pair),
          [pointer] "" (&data.number), [input] "" (input), [Data] "t" (Data), [data] "" (data), [main] "" (main),
          [flag] "" (data.number == 0), [two] "" (@as(u32, 2)), [seven] "c" (7),
    );
}}"#
    )
}

/// Bytes that decode encode to themselves, and nothing that reads the module panics.
pub fn decode(bytes: &[u8]) {
    let Ok(module) = Module::decode(bytes) else { return };
    assert!(module.encode() == bytes);
    let _ = (module.disassemble(), module.reflect());
    for library in [false, true] {
        let _ = link(std::slice::from_ref(&module), LinkOptions { library });
    }
    let _ = link(&[module.clone(), module], LinkOptions { library: true });
}
