//! How many SPIR-V instructions the interpreter executes in a second, with all its checks.

use std::path::Path;

use crate::compilers::ZSPV;
use crate::dispatch::{number_before, run_on_buffers, write_buffers};
use crate::statistics::geometric_mean;
use crate::workloads::KERNELS;

/// Of a kernel's usual workgroups, one in so many is run.
const SHARE: u32 = 8;

pub fn run(scratch: &Path) {
    let mut rates = Vec::new();
    for kernel in KERNELS.names {
        let workload = (KERNELS.workload)(kernel);
        write_buffers(&workload, scratch);
        let arguments = format!("--device interpreter --repeat 3 --groups {}", workload.groups / SHARE);
        let printed = run_on_buffers(&ZSPV, &KERNELS.stem(kernel).with_extension("zig"), &arguments, scratch);
        let rate = number_before(&printed, " instructions") / number_before(&printed, " ms") / 1000.0;
        println!("{kernel:12} {rate:6.1} million instructions a second");
        rates.push(rate);
    }
    println!("geometric mean {:.1}", geometric_mean(&rates));
}
