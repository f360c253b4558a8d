//! The sizes of modules, as each compiler writes them and after `spirv-opt`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::compilers::{Compiler, is_installed, name};
use crate::statistics::mean_and_worst;
use crate::workloads::{IDIOMS, KERNELS};

/// In bytes.
struct Sizes {
    written: f64,
    /// After `spirv-opt -Os`.
    shrunk: f64,
}

pub fn run(scratch: &Path) {
    compare(&KERNELS.stems(), &[Compiler::Glslang, Compiler::Slang], scratch);
    println!();
    compare(&IDIOMS.stems(), &[Compiler::Glslang], scratch);
}

pub fn compare(stems: &[PathBuf], peers: &[Compiler], scratch: &Path) {
    if !is_installed("spirv-opt") {
        return println!("sizes need spirv-opt");
    }
    let compilers = [vec![Compiler::Zspv(None)], Compiler::installed(peers)].concat();
    let headings: String = compilers.iter().map(|compiler| format!("{compiler:>10}{:>8}", "-Os")).collect();
    println!("{:12}{headings}", "bytes");
    let rows: Vec<_> = stems.iter().map(|stem| (name(stem), row(stem, &compilers, scratch))).collect();
    for (column, peer) in compilers.iter().enumerate().skip(1) {
        let summary = |ratio: fn(&Sizes, &Sizes) -> f64| {
            let ratios: Vec<_> = rows.iter().map(|(name, row)| (*name, ratio(&row[0], &row[column]))).collect();
            mean_and_worst(&ratios)
        };
        println!("zspv against {peer}: {}", summary(|ours, theirs| ours.written / theirs.written));
        println!("  with theirs after -Os: {}", summary(|ours, theirs| ours.written / theirs.shrunk));
        println!("  with both after -Os: {}", summary(|ours, theirs| ours.shrunk / theirs.shrunk));
    }
}

/// Measures and prints each compiler's module of one shader.
fn row(stem: &Path, compilers: &[Compiler], scratch: &Path) -> Vec<Sizes> {
    let row: Vec<_> = compilers.iter().map(|compiler| measure(&compiler.build(stem, scratch))).collect();
    let cells: String = row.iter().map(|sizes| format!("{:10}{:8}", sizes.written, sizes.shrunk)).collect();
    println!("{:12}{cells}", name(stem));
    row
}

fn measure(module: &Path) -> Sizes {
    let shrunk = Command::new("spirv-opt").arg("-Os").arg(module).args(["-o", "-"]).output().expect("spirv-opt runs");
    assert!(shrunk.status.success(), "{}: {}", module.display(), String::from_utf8_lossy(&shrunk.stderr));
    Sizes { written: fs::metadata(module).expect("the module").len() as f64, shrunk: shrunk.stdout.len() as f64 }
}
