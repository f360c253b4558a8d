//! What Mesa's compiler for AMD's RDNA 2 makes of zspv's modules and glslang's. It needs no GPU.
//!
//! Its cycles are a static estimate that guesses how often a loop runs, so read them beside the dispatch times.

use std::path::Path;
use std::process::Stdio;

use crate::compilers::{Compiler, is_installed, name};
use crate::driver::{self, Statistics, Worker};
use crate::statistics::mean_and_worst;
use crate::workloads::{IDIOMS, KERNELS, Suite};

/// In the order of [`Statistics`].
const COLUMNS: [&str; 4] = ["instructions", "cycles", "registers", "scratch"];
/// The last column. It is mostly zero, and so has no ratio.
const SCRATCH: usize = 3;

pub fn run(scratch: &Path) {
    let (true, Some(manifest)) = (is_installed("glslang"), driver::manifest()) else {
        return println!("this needs glslang and Mesa's Vulkan driver for AMD");
    };
    let mut worker = Worker::start(&manifest, Stdio::inherit());
    compare(&KERNELS, &mut worker, scratch);
    println!();
    compare(&IDIOMS, &mut worker, scratch);
}

fn compare(suite: &Suite, worker: &mut Worker, scratch: &Path) {
    println!("{:14}{}", "zspv / glslang", COLUMNS.map(|column| format!("{column:>18}")).concat());
    let stems = suite.stems();
    let mut rows = Vec::new();
    for stem in &stems {
        let modules = [Compiler::Zspv(None), Compiler::Glslang].map(|compiler| compiler.build(stem, scratch));
        let [ours, theirs] = modules.map(|module| measure(worker, &module));
        let cells = ours.iter().zip(theirs).map(|(ours, theirs)| format!("{:>18}", format!("{ours} / {theirs}")));
        println!("{:14}{}", name(stem), cells.collect::<String>());
        rows.push((name(stem), ours, theirs));
    }
    for (column, heading) in COLUMNS[..SCRATCH].iter().enumerate() {
        let ratios = rows.iter().map(|&(name, ours, theirs)| (name, ours[column] as f64 / theirs[column] as f64));
        println!("{heading}: {}", mean_and_worst(&ratios.collect::<Vec<_>>()));
    }
    let more = rows.iter().filter(|(_, ours, theirs)| ours[SCRATCH] > theirs[SCRATCH]).count();
    println!("scratch: {more} of {} need more than glslang's", rows.len());
}

fn measure(worker: &mut Worker, module: &Path) -> Statistics {
    let answer = worker.compile(module);
    let numbers = answer.split(|letter: char| !letter.is_ascii_digit()).filter_map(|word| word.parse().ok());
    match numbers.collect::<Vec<u64>>().try_into() {
        Ok(statistics) if answer.starts_with("Compiled") => statistics,
        _ => panic!("{}: {answer}", module.display()),
    }
}
