//! The compilers, and the command line of each.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fmt, fs};

/// The binary that is measured.
pub static ZSPV: LazyLock<PathBuf> = LazyLock::new(|| {
    let path = env::var_os("ZSPV_BINARY").unwrap_or_else(|| env!("CARGO_BIN_EXE_zspv").into());
    fs::canonicalize(path).expect("ZSPV_BINARY is the path of a file")
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compiler {
    /// With a number of threads, or the default.
    Zspv(Option<u8>),
    /// Reading WGSL.
    Naga,
    /// Reading a fragment shader in GLSL.
    NagaGlsl,
    Zig,
    Glslang,
    Slang,
    /// A process that does nothing, which no compiler can beat.
    Empty,
}

impl fmt::Display for Compiler {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Zspv(None) => formatter.pad("zspv"),
            Self::Zspv(Some(jobs)) => formatter.pad(&format!("zspv -j{jobs}")),
            Self::NagaGlsl => formatter.pad("naga GLSL"),
            _ => formatter.pad(&self.program().to_string_lossy()),
        }
    }
}

pub fn is_installed(program: impl AsRef<Path>) -> bool {
    Command::new(program.as_ref()).arg("--version").output().is_ok()
}

impl Compiler {
    pub fn installed(candidates: &[Self]) -> Vec<Self> {
        candidates.iter().copied().filter(|compiler| is_installed(compiler.program())).collect()
    }

    fn program(self) -> &'static Path {
        match self {
            Self::Zspv(_) => &ZSPV,
            Self::Naga | Self::NagaGlsl => Path::new("naga"),
            Self::Zig => Path::new("zig"),
            Self::Glslang => Path::new("glslang"),
            Self::Slang => Path::new("slangc"),
            Self::Empty => Path::new("true"),
        }
    }

    /// `stem` is the source's path without the extension of any one language.
    pub fn command(self, stem: &Path, output: &Path) -> Command {
        let source = |extension| stem.with_added_extension(extension);
        let glsl = || if source("frag").exists() { source("frag") } else { source("comp") };
        let mut command = Command::new(self.program());
        match self {
            Self::Zspv(jobs) => {
                command.arg("build").arg(source("zig")).args(target_in_header(&source("zig")));
                command.args(jobs.map(|jobs| format!("-j{jobs}"))).arg("-o").arg(output)
            }
            Self::Naga => command.arg(source("wgsl")).arg(output),
            Self::NagaGlsl => command.args(["--input-kind", "glsl", "--shader-stage", "frag"]).arg(glsl()).arg(output),
            Self::Zig => {
                command.args(["build-obj", "-target", "spirv32-vulkan", "-fno-llvm", "-Ofast"]);
                command.args(["-mcpu", "vulkan_v1_2+int8+int16+int64+variable_pointers"]);
                command.arg(source("zig")).arg(format!("-femit-bin={}", output.display()))
            }
            Self::Glslang => {
                command.args(["--quiet", "-V", "--target-env", "vulkan1.2"]).arg(glsl()).arg("-o").arg(output)
            }
            // Any other level goes on to run spirv-opt, from a library that slangtorch leaves out.
            Self::Slang => command.arg(source("slang")).args(["-target", "spirv", "-O0", "-o"]).arg(output),
            Self::Empty => &mut command,
        };
        command.stdout(Stdio::null());
        command
    }

    /// The path of the module, which has the names of the shader and the compiler.
    pub fn build(self, stem: &Path, scratch: &Path) -> PathBuf {
        let output = scratch.join(format!("{}-{self}.spv", name(stem)));
        let status = self.command(stem, &output).status().expect("the compiler runs");
        assert!(status.success(), "{self} fails on {}", stem.display());
        output
    }
}

pub fn name(stem: &Path) -> &str {
    stem.file_name().and_then(|name| name.to_str()).expect("a name in UTF-8")
}

/// An example opens with the command that runs it, which may have a `-target`.
fn target_in_header(source: &Path) -> Vec<String> {
    let text = fs::read_to_string(source).expect("the source");
    let header = text.lines().take_while(|line| line.starts_with("//!"));
    header.flat_map(str::split_whitespace).skip_while(|&word| word != "-target").take(2).map(Into::into).collect()
}
