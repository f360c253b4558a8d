//! How many SPIR-V instructions the interpreter executes in a second, with all its checks.

use std::path::Path;
use std::process::Command;

use crate::timing::geometric_mean;
use crate::{KERNELS, quality, repository};

/// Of a kernel's usual workgroups, one in so many is run.
const SHARE: u32 = 8;

pub fn run(scratch: &Path) {
    let mut rates = Vec::new();
    for kernel in KERNELS {
        let (groups, input, words) = quality::work(kernel);
        let input: Vec<u8> = input.iter().flat_map(|number| number.to_le_bytes()).collect();
        std::fs::write(scratch.join("input.bin"), input).expect("room for the input");
        let arguments = format!(
            "--device interpreter --repeat 3 --groups {} --set input=@input.bin --set output=zeros:{words} -o output.bin",
            groups / SHARE
        );
        let mut command = Command::new(env!("CARGO_BIN_EXE_zspv"));
        command.arg("run").arg(repository(&format!("benches/kernels/{kernel}.zig"))).args(arguments.split(' '));
        let printed =
            String::from_utf8(command.current_dir(scratch).output().expect("zspv runs").stderr).expect("text");
        let (milliseconds, instructions) = (number_before(&printed, " ms"), number_before(&printed, " instructions"));
        rates.push(instructions / milliseconds / 1000.0);
        println!("{kernel:12} {:6.1} million instructions a second", rates[rates.len() - 1]);
    }
    println!("geometric mean {:.1}", geometric_mean(rates.into_iter()));
}

fn number_before(text: &str, unit: &str) -> f64 {
    let word = text.split_once(unit).and_then(|(before, _)| before.rsplit(' ').next());
    word.and_then(|word| word.parse().ok()).unwrap_or_else(|| panic!("the run failed: {text}"))
}
