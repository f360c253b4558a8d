//! The inputs of `benches/kernels`.

use super::{Workload, floats, fractions, noise};
use crate::random::Random;

pub fn workload(name: &str) -> Workload {
    let random = &mut Random(1);
    match name {
        "mandelbrot" => Workload::new(4096, floats([-2.0, -1.25, 2.5 / 512.0]), 512 * 512).with_outliers(5),
        "matmul" => Workload::new(256, fractions(random, 2 * 256 * 256), 256 * 256).within(1e-4),
        "reduce" => Workload::new(1024, fractions(random, 1024 * 1024), 1024).within(1e-4),
        "scan" => Workload::new(1024, noise(random, 1024 * 256), 1024 * 256),
        "nbody" => Workload::new(32, fractions(random, 2048 * 8), 2048 * 8).within(1e-4),
        "sha256" => Workload::new(512, noise(random, 16 * 512 * 64), 8 * 512 * 64),
        "raymarch" => Workload::new(4096, floats([0.0, 0.3, -4.0]), 512 * 512).within(2e-3).with_outliers(2),
        "bitonic" => Workload::new(256, noise(random, 256 * 512), 256 * 512),
        _ => panic!("no kernel is named {name}"),
    }
}
