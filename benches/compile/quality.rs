//! The generated code beside glslang's: its size, what `spirv-opt -O` leaves of it, and its time on the device.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use zspv::device::{Api, Device, Inputs, Resource, Shader};
use zspv::spirv::Module;

use crate::timing::{Compiler, geometric_mean, is_installed};
use crate::{KERNELS, repository};

const ROUNDS: usize = 15;

/// The workgroups, the input and the words of output of a kernel.
pub fn work(kernel: &str) -> (u32, Vec<f32>, usize) {
    let noise =
        |count: u32| (0..count).map(|index| (index.wrapping_mul(2_654_435_761) >> 8) as f32 / 16_777_216.0).collect();
    match kernel {
        "mandelbrot" => (4096, vec![-2.0, -1.25, 2.5 / 512.0], 512 * 512),
        "matmul" => (256, noise(2 * 256 * 256), 256 * 256),
        "reduce" => (1024, noise(1024 * 1024), 1024),
        "scan" => (1024, noise(1024 * 256), 1024 * 256),
        "nbody" => (32, noise(2048 * 8), 2048 * 8),
        "sha256" => (512, noise(16 * 512 * 64), 8 * 512 * 64),
        "raymarch" => (4096, vec![0.0, 0.3, -4.0], 512 * 512),
        _ => (256, noise(256 * 512), 256 * 512),
    }
}

/// The best time of each module in milliseconds. They take turns. What a dispatch of one workgroup takes, which is
/// the driver's compiling and copying, is subtracted.
fn dispatch_times(device: &mut Device, kernel: &str, modules: [&[u8]; 2]) -> [f64; 2] {
    let (groups, input, words) = work(kernel);
    let input: Vec<u8> = input.iter().flat_map(|number| number.to_le_bytes()).collect();
    let modules = modules.map(|bytes| Module::decode(bytes).expect("a valid module"));
    let mut best = [[f64::INFINITY; 2]; 2];
    for (which, full) in (0..ROUNDS).flat_map(|_| [(0, 0), (0, 1), (1, 0), (1, 1)]) {
        let mut inputs = Inputs::default();
        inputs.resources =
            vec![(Some((0, 0)), Resource::Buffer(input.clone())), (Some((0, 1)), Resource::Buffer(vec![0; 4 * words]))];
        let start = Instant::now();
        device
            .dispatch(Shader { module: &modules[which], entry_point: "main" }, [[1, groups][full], 1, 1], &mut inputs)
            .expect("the kernel runs");
        best[which][full] = best[which][full].min(start.elapsed().as_secs_f64() * 1e3);
    }
    best.map(|[overhead, whole]| whole - overhead)
}

pub fn run(scratch: &Path) {
    let (true, Ok(mut device)) =
        (is_installed("glslang") && is_installed("spirv-opt"), Device::open(Api::Vulkan, None))
    else {
        return println!("this needs glslang, spirv-opt and a Vulkan device");
    };
    let build = |compiler: Compiler, name: &str| {
        std::fs::read(compiler.compile(&repository("benches/kernels").join(name), scratch).0).expect("the module")
    };
    let mut ratios = Vec::new();
    for kernel in KERNELS {
        let (theirs, ours) = (build(Compiler::Glslang, kernel), build(Compiler::Zspv(None), kernel));
        let optimised = Command::new("spirv-opt")
            .arg("-O")
            .arg(scratch.join("zspv.spv"))
            .args(["-o", "-"])
            .output()
            .expect("spirv-opt runs")
            .stdout;
        let [own_time, their_time] = dispatch_times(&mut device, kernel, [&ours, &theirs]);
        let (size, time, left) = (
            ours.len() as f64 / theirs.len() as f64,
            own_time / their_time,
            optimised.len() as f64 / ours.len() as f64,
        );
        println!(
            "{kernel:11} size {size:.2}, dispatch {time:.2} of glslang's ({own_time:.1} ms); spirv-opt leaves {left:.2}"
        );
        ratios.push([size, time]);
    }
    let [size, time] = [0, 1].map(|column| geometric_mean(ratios.iter().map(|row| row[column])));
    println!("geometric mean on {}: size {size:.2}, dispatch {time:.2}", device.name());
    let twins = ["nbody_slices", "nbody"].map(|name| build(Compiler::Zspv(None), name));
    let [slices, indices] = dispatch_times(&mut device, "nbody", [&twins[0], &twins[1]]);
    println!("nbody with slices and methods takes {:.2} of its twin's time", slices / indices);
}
