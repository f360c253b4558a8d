//! The time to compile shaders of an ordinary size.

use std::fs;
use std::path::{Path, PathBuf};

use crate::compilers::{Compiler, is_installed, name};
use crate::statistics::{geometric_mean, mean_and_worst};
use crate::timing::{race, take_turns};
use crate::workloads::{IDIOMS, KERNELS};
use crate::{repository, size};

const ZSPV: Compiler = Compiler::Zspv(None);
const ROUNDS: usize = 41;
/// The slow compilers race apart, so that they do not empty the processor's caches for the quick ones.
const SLOW_ROUNDS: usize = 3;

/// One fragment shader in every language. A test checks that the first two draw the same picture.
const LIBRARY_SHADER: [&str; 4] = [
    "tests/twins/raymarch.zig",
    "tests/twins/raymarch.frag",
    "benches/library/raymarch.wgsl",
    "benches/library/raymarch.slang",
];

pub fn kernels(scratch: &Path) {
    let slow = [Compiler::Zig, Compiler::Glslang, Compiler::Slang];
    compare(&KERNELS.stems(), &[ZSPV, Compiler::Naga, Compiler::Empty], &slow, scratch);
}

/// WGSL has no twins of the idioms, so naga compiles a kernel of about their length.
pub fn idioms(scratch: &Path) {
    if !is_installed("naga") {
        return println!("this needs naga");
    }
    against(&[(Compiler::Naga, &KERNELS.stem("raymarch"))], "naga on raymarch.wgsl", IDIOMS.stems(), scratch);
}

pub fn examples(scratch: &Path) {
    let files = fs::read_dir(repository("examples")).expect("the examples").flatten().map(|entry| entry.path());
    let sources = files.filter(|path| path.extension().is_some_and(|extension| extension == "zig"));
    let mut stems: Vec<_> = sources.map(|source| source.with_extension("")).collect();
    stems.sort();
    let kernels = KERNELS.stems();
    let baseline: Vec<_> = kernels.iter().map(|stem| (ZSPV, stem.as_path())).collect();
    against(&baseline, "the kernels' mean", stems, scratch);
}

/// A shader that uses the shader library, which zig does not have.
pub fn library(scratch: &Path) {
    let stem = scratch.join("raymarch");
    for source in LIBRARY_SHADER.map(repository) {
        fs::copy(&source, scratch.join(name(&source))).expect("a writable directory");
    }
    if builds(&stem, scratch) {
        let (stems, slow) = ([stem], [Compiler::Glslang, Compiler::Slang]);
        compare(&stems, &[ZSPV, Compiler::Naga, Compiler::NagaGlsl, Compiler::Empty], &slow, scratch);
        size::compare(&stems, &[Compiler::Naga, Compiler::Glslang, Compiler::Slang], scratch);
    }
}

/// Prints each compiler's geometric mean over the shaders. The first is zspv.
fn compare(stems: &[PathBuf], quick: &[Compiler], slow: &[Compiler], scratch: &Path) {
    let mut means = Vec::new();
    for (group, rounds) in [(Compiler::installed(quick), ROUNDS), (Compiler::installed(slow), SLOW_ROUNDS)] {
        let rows: Vec<_> = stems.iter().map(|stem| race(&group, stem, scratch, rounds)).collect();
        for (column, compiler) in group.into_iter().enumerate() {
            let times: Vec<_> = rows.iter().map(|row| row[column].milliseconds).collect();
            means.push((compiler, geometric_mean(&times)));
        }
    }
    for (compiler, mean) in &means {
        println!("{compiler:10} {mean:8.2} ms; zspv takes {:.3} of that", means[0].1 / mean);
    }
}

/// Prints zspv's time for each shader, as a share of the baseline's geometric mean. All take turns.
fn against(baseline: &[(Compiler, &Path)], description: &str, mut stems: Vec<PathBuf>, scratch: &Path) {
    stems.retain(|stem| builds(stem, scratch));
    let entrants: Vec<_> = baseline.iter().copied().chain(stems.iter().map(|stem| (ZSPV, stem.as_path()))).collect();
    let times: Vec<_> = take_turns(&entrants, scratch, ROUNDS).iter().map(|cost| cost.milliseconds).collect();
    let (baseline_times, own_times) = times.split_at(baseline.len());
    let unit = geometric_mean(baseline_times);
    let mut ratios = Vec::new();
    for (stem, time) in stems.iter().zip(own_times) {
        println!("{:22} {time:6.2} ms {:5.2}", name(stem), time / unit);
        ratios.push((name(stem), time / unit));
    }
    println!("against {description}, {unit:.2} ms: {}", mean_and_worst(&ratios));
}

/// An older zspv may lack what a shader uses. This says so, if it does.
fn builds(stem: &Path, scratch: &Path) -> bool {
    let built = ZSPV.command(stem, &scratch.join("trial.spv")).output().expect("zspv runs").status.success();
    if !built {
        println!("{:22} is left out: this zspv cannot build it", name(stem));
    }
    built
}
