//! Compares zspv with naga, zig and glslang: whole-process time and memory, module size and dispatch time.
//!
//! `cargo bench --bench compile` runs every section; `-- kernels`, `scale`, `growth`, `comptime`, `quality` or
//! `interpreter` runs one. A peer that is not on the `PATH` is left out.

mod interpreter;
mod programs;
mod quality;
mod timing;

use std::path::{Path, PathBuf};

use timing::{Compiler, geometric_mean, race};

const KERNELS: [&str; 8] = ["mandelbrot", "matmul", "reduce", "scan", "nbody", "sha256", "raymarch", "bitonic"];

type Section = (&'static str, fn(&Path));

fn repository(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let scratch = tempfile::tempdir().expect("a temporary directory");
    let sections: [Section; 6] = [
        ("kernels", kernels),
        ("scale", scale),
        ("growth", growth),
        ("comptime", comptime),
        ("quality", quality::run),
        ("interpreter", interpreter::run),
    ];
    for (name, section) in
        sections.into_iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|word| word == name))
    {
        println!("\n== {name}");
        section(scratch.path());
    }
}

fn kernels(scratch: &Path) {
    let quick = Compiler::installed(&[Compiler::Zspv(None), Compiler::Naga, Compiler::Empty]);
    let slow = Compiler::installed(&[Compiler::Zig, Compiler::Glslang]);
    let stems = KERNELS.map(|name| repository("benches/kernels").join(name));
    let mut means = Vec::new();
    for (group, rounds) in [(&quick, 41), (&slow, 3)] {
        let rows: Vec<_> = stems.iter().map(|stem| race(group, stem, scratch, rounds)).collect();
        means.extend((0..group.len()).map(|column| geometric_mean(rows.iter().map(|row| row[column].milliseconds))));
    }
    for (compiler, mean) in quick.iter().chain(&slow).zip(&means) {
        println!("{compiler:10} {mean:8.2} ms a kernel; zspv takes {:.3} of that", means[0] / mean);
    }
    let examples = std::fs::read_dir(repository("examples")).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut examples: Vec<_> =
        examples.filter(|path| path.extension().is_some_and(|extension| extension == "zig")).collect();
    examples.sort();
    for example in examples {
        let own = race(&quick[..1], &example.with_extension(""), scratch, 41)[0].milliseconds;
        println!(
            "{:24} {own:6.2} ms, {:.2} of a kernel",
            example.file_name().unwrap_or_default().display(),
            own / means[0]
        );
    }
}

fn scale(scratch: &Path) {
    for (count, rounds) in [(1000, 41), (10_000, 11)] {
        let stem = programs::write_functions(scratch, count);
        let quick = Compiler::installed(&[Compiler::Zspv(Some(2)), Compiler::Zspv(Some(1)), Compiler::Naga]);
        // glslang takes half a minute on the larger.
        let slow = Compiler::installed(&[Compiler::Zig, Compiler::Glslang][..if count > 1000 { 1 } else { 2 }]);
        let costs = [race(&quick, &stem, scratch, rounds), race(&slow, &stem, scratch, 3)].concat();
        for (compiler, cost) in quick.iter().chain(&slow).zip(&costs) {
            let share = costs[0].milliseconds / cost.milliseconds;
            println!(
                "{count:6} functions, {compiler:10} {:8.1} ms {:5.0} MB; zspv -j2 takes {share:.3} of that",
                cost.milliseconds, cost.megabytes
            );
        }
    }
}

fn growth(scratch: &Path) {
    for (name, size, program) in programs::GROWTH {
        let [small, large] = [size, 10 * size]
            .map(|size| race(&[Compiler::Zspv(None)], &programs::write(scratch, &program(size)), scratch, 7)[0]);
        let (time, memory) = (large.milliseconds / small.milliseconds, large.megabytes / small.megabytes);
        println!(
            "{name:18} {size:6} to {:7}: {:7.1} to {:7.1} ms; time {time:.1} times, memory {memory:.1} times",
            10 * size,
            small.milliseconds,
            large.milliseconds
        );
    }
}

fn comptime(scratch: &Path) {
    let compilers = Compiler::installed(&[Compiler::Zspv(None), Compiler::Zig]);
    for (compiler, cost) in
        compilers.iter().zip(race(&compilers, &programs::write(scratch, &programs::comptime_heavy()), scratch, 3))
    {
        println!("{compiler:10} {:8.1} ms {:5.0} MB", cost.milliseconds, cost.megabytes);
    }
}
