//! Compares zspv with naga, zig, glslang and Slang: whole-process time and memory, and the code that they generate.
//!
//! `cargo bench --bench compile` runs every one of [`SECTIONS`], and names after `--` choose among them. A peer that
//! is not on the `PATH` is left out. `ZSPV_BINARY` names a zspv to measure in place of the one that cargo built.

mod amd;
mod compilers;
mod dispatch;
#[path = "../../tests/hardware/driver/mod.rs"]
mod driver;
mod interpreter;
mod large;
mod programs;
#[path = "../../tests/suite/random.rs"]
mod random;
mod size;
mod small;
mod statistics;
mod timing;
mod workloads;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A name, and a function that takes a scratch directory.
type Section = (&'static str, fn(&Path));

/// A child's peak memory counts that of this process, so the sections that report it precede those with large inputs.
const SECTIONS: [Section; 11] = [
    ("kernels", small::kernels),
    ("idioms", small::idioms),
    ("examples", small::examples),
    ("library", small::library),
    ("scale", large::scale),
    ("growth", large::growth),
    ("comptime", large::comptime),
    ("size", size::run),
    ("amd", amd::run),
    ("dispatch", dispatch::run),
    ("interpreter", interpreter::run),
];

fn main() -> ExitCode {
    if driver::serve_if_worker() {
        return ExitCode::SUCCESS;
    }
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names = SECTIONS.map(|(name, _)| name);
    if let Some(unknown) = chosen.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!("no section is named '{unknown}'; they are {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    println!("measuring {}", compilers::ZSPV.display());
    let scratch = tempfile::tempdir().expect("a temporary directory");
    for (name, section) in SECTIONS {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            println!("\n== {name}");
            section(scratch.path());
        }
    }
    ExitCode::SUCCESS
}

fn repository(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}
