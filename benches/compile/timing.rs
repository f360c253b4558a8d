//! Running the compilers, and measuring each whole process.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compiler {
    /// With a number of threads, or the default.
    Zspv(Option<u8>),
    Naga,
    Zig,
    Glslang,
    /// A process that does nothing, which no compiler can beat.
    Empty,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    pub megabytes: f64,
}

impl fmt::Display for Compiler {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&match self {
            Self::Zspv(None) => "zspv".into(),
            Self::Zspv(Some(jobs)) => format!("zspv -j{jobs}"),
            Self::Naga => "naga".into(),
            Self::Zig => "zig".into(),
            Self::Glslang => "glslang".into(),
            Self::Empty => "true".into(),
        })
    }
}

pub fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

impl Compiler {
    pub fn installed(candidates: &[Self]) -> Vec<Self> {
        candidates
            .iter()
            .copied()
            .filter(|compiler| matches!(compiler, Self::Zspv(_)) || is_installed(&compiler.to_string()))
            .collect()
    }

    /// `stem` is the source's path without the extension of any one language.
    fn command(self, stem: &Path, output: &Path) -> Command {
        let source = |extension| stem.with_added_extension(extension);
        let mut command =
            Command::new(if let Self::Zspv(_) = self { env!("CARGO_BIN_EXE_zspv").into() } else { self.to_string() });
        match self {
            Self::Zspv(jobs) => {
                let text = std::fs::read_to_string(source("zig")).expect("the source");
                // An example opens with the command that runs it.
                let header = text.lines().take_while(|line| line.starts_with("//!"));
                let target = header.flat_map(str::split_whitespace).skip_while(|&word| word != "-target").take(2);
                command
                    .arg("build")
                    .arg(source("zig"))
                    .args(target)
                    .args(jobs.map(|jobs| format!("-j{jobs}")))
                    .arg("-o")
                    .arg(output)
            }
            Self::Empty => &mut command,
            Self::Naga => command.arg(source("wgsl")).arg(output),
            Self::Glslang => {
                command.args(["-V", "--target-env", "vulkan1.2"]).arg(source("comp")).arg("-o").arg(output)
            }
            Self::Zig => command
                .args([
                    "build-obj",
                    "-target",
                    "spirv32-vulkan",
                    "-mcpu",
                    "vulkan_v1_2+int8+int16+int64+variable_pointers",
                    "-fno-llvm",
                    "-Ofast",
                ])
                .arg(source("zig"))
                .arg(format!("-femit-bin={}", output.display())),
        };
        command.stdout(Stdio::null());
        command
    }

    /// Compiles to a file that does not exist yet, and returns that.
    pub fn compile(self, stem: &Path, scratch: &Path) -> (PathBuf, Cost) {
        let output = scratch.join(format!("{self}.spv"));
        let _ = std::fs::remove_file(&output);
        let (mut command, start) = (self.command(stem, &output), Instant::now());
        let usage = command.spawn().and_then(|child| child.wait4()).expect("the compiler runs");
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        assert!(usage.status.success(), "{self} fails on {}", stem.display());
        (output, Cost { milliseconds, megabytes: usage.rusage.maxrss as f64 / 1e6 })
    }
}

/// The median cost for each compiler. They take turns, after one round that warms the file cache.
pub fn race(compilers: &[Compiler], stem: &Path, scratch: &Path, rounds: usize) -> Vec<Cost> {
    let all: Vec<Vec<Cost>> =
        (0..=rounds).map(|_| compilers.iter().map(|compiler| compiler.compile(stem, scratch).1).collect()).collect();
    let median = |column: usize| {
        let mut costs: Vec<_> = all[1..].iter().map(|round| round[column]).collect();
        costs.sort_by(|one, other| one.milliseconds.total_cmp(&other.milliseconds));
        costs[rounds / 2]
    };
    (0..compilers.len()).map(median).collect()
}
