//! Measures each whole process of a compiler.

use std::path::Path;
use std::time::Instant;

use wait4::Wait4;

use crate::compilers::Compiler;

#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    pub megabytes: f64,
}

/// The median cost for each compiler on one source.
pub fn race(compilers: &[Compiler], stem: &Path, scratch: &Path, rounds: usize) -> Vec<Cost> {
    let entrants: Vec<_> = compilers.iter().map(|&compiler| (compiler, stem)).collect();
    take_turns(&entrants, scratch, rounds)
}

/// The median cost of each compiler on its own source, after one round that warms the file cache.
pub fn take_turns(entrants: &[(Compiler, &Path)], scratch: &Path, rounds: usize) -> Vec<Cost> {
    let round = |_| entrants.iter().map(|&(compiler, stem)| measure(compiler, stem, scratch)).collect();
    let all: Vec<Vec<Cost>> = (0..=rounds).map(round).collect();
    let median = |column: usize| {
        let mut costs: Vec<_> = all[1..].iter().map(|round| round[column]).collect();
        costs.sort_by(|one, other| one.milliseconds.total_cmp(&other.milliseconds));
        costs[rounds / 2]
    };
    (0..entrants.len()).map(median).collect()
}

/// Compiles to a file that does not exist yet.
fn measure(compiler: Compiler, stem: &Path, scratch: &Path) -> Cost {
    let output = scratch.join("timed.spv");
    let _ = std::fs::remove_file(&output);
    let (mut command, start) = (compiler.command(stem, &output), Instant::now());
    let usage = command.spawn().and_then(|child| child.wait4()).expect("the compiler runs");
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    assert!(usage.status.success(), "{compiler} fails on {}", stem.display());
    Cost { milliseconds, megabytes: usage.rusage.maxrss as f64 / 1e6 }
}
