//! The time of zspv's modules and glslang's on a Vulkan device, once they are seen to give the same results.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use zspv::device::{Api, Device};

use crate::compilers::{Compiler, is_installed};
use crate::statistics::mean_and_worst;
use crate::workloads::{IDIOMS, KERNELS, Suite, Workload};

const TURNS: usize = 3;
/// The dispatches in each turn.
const REPEATS: usize = 5;

pub fn run(scratch: &Path) {
    let devices = Device::list(Api::Vulkan).unwrap_or_default();
    let (true, Some(device)) = (is_installed("glslang"), devices.first()) else {
        return println!("this needs glslang and a Vulkan device");
    };
    println!("on {device}");
    compare(&KERNELS, scratch);
    let twins = ["nbody_slices", "nbody"].map(|name| Compiler::Zspv(None).build(&KERNELS.stem(name), scratch));
    let [slices, indices] = best_times(&(KERNELS.workload)("nbody"), &twins, scratch);
    println!("nbody with slices and methods takes {:.2} of its twin's time\n", slices / indices);
    compare(&IDIOMS, scratch);
}

fn compare(suite: &Suite, scratch: &Path) {
    let mut ratios = Vec::new();
    for name in suite.names {
        let stem = suite.stem(name);
        let modules = [Compiler::Zspv(None), Compiler::Glslang].map(|compiler| compiler.build(&stem, scratch));
        let [ours, theirs] = best_times(&(suite.workload)(name), &modules, scratch);
        println!("{name:12} zspv {ours:7.2} ms, glslang {theirs:7.2} ms {:5.2}", ours / theirs);
        ratios.push((name, ours / theirs));
    }
    println!("against glslang: {}", mean_and_worst(&ratios));
}

/// In milliseconds. The modules take turns, and the first must give the second's results.
fn best_times(workload: &Workload, modules: &[PathBuf; 2], scratch: &Path) -> [f64; 2] {
    write_buffers(workload, scratch);
    let mut best = [f64::INFINITY; 2];
    for _ in 0..TURNS {
        let [ours, theirs] = modules.each_ref().map(|module| time(module, workload.groups, scratch));
        workload.check(&ours.1, &theirs.1).unwrap_or_else(|error| panic!("{}: {error}", modules[0].display()));
        best = [best[0].min(ours.0), best[1].min(theirs.0)];
    }
    best
}

/// The best time by the device's clock, and the output. The runner is the same whichever zspv is measured.
fn time(module: &Path, groups: u32, scratch: &Path) -> (f64, Vec<u8>) {
    let arguments = format!("--groups {groups} --repeat {REPEATS}");
    let printed = run_on_buffers(Path::new(env!("CARGO_BIN_EXE_zspv")), module, &arguments, scratch);
    (number_before(&printed, " ms to "), fs::read(scratch.join("output.bin")).expect("the output"))
}

pub fn write_buffers(workload: &Workload, scratch: &Path) {
    fs::write(scratch.join("input.bin"), &workload.input).expect("room for the input");
    fs::write(scratch.join("zeros.bin"), vec![0; 4 * workload.output_words]).expect("room for the output");
}

/// What `zspv run` reports of a shader, given the files from [`write_buffers`].
pub fn run_on_buffers(zspv: &Path, shader: &Path, arguments: &str, scratch: &Path) -> String {
    let mut command = Command::new(zspv);
    command.arg("run").arg(shader).args(arguments.split(' ')).current_dir(scratch);
    command.args(["--set", "0:0=@input.bin", "--set", "0:1=@zeros.bin", "--save", "0:1=output.bin"]);
    let output = command.output().expect("zspv runs");
    let printed = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{}: {printed}", shader.display());
    printed
}

pub fn number_before(text: &str, unit: &str) -> f64 {
    let word = text.split_once(unit).and_then(|(before, _)| before.rsplit(' ').next());
    word.and_then(|word| word.parse().ok()).unwrap_or_else(|| panic!("no number is before '{unit}' in: {text}"))
}
