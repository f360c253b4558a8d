//! The time and the memory to compile generated programs.

use std::path::Path;

use crate::compilers::Compiler;
use crate::programs;
use crate::timing::race;

pub fn scale(scratch: &Path) {
    let quick = Compiler::installed(&[Compiler::Zspv(Some(2)), Compiler::Zspv(Some(1)), Compiler::Naga]);
    // glslang's time is quadratic, and half a minute on the largest.
    let sizes: [(_, _, &[_]); 3] =
        [(1000, 21, &[Compiler::Zig, Compiler::Glslang]), (3000, 21, &[Compiler::Zig]), (10_000, 5, &[Compiler::Zig])];
    for (count, rounds, slow) in sizes {
        let (stem, slow) = (programs::write_functions(scratch, count), Compiler::installed(slow));
        let costs = [race(&quick, &stem, scratch, rounds), race(&slow, &stem, scratch, 3)].concat();
        for (compiler, cost) in quick.iter().chain(&slow).zip(&costs) {
            let (time, memory) = (costs[0].milliseconds / cost.milliseconds, costs[0].megabytes / cost.megabytes);
            print!("{count:6} functions, {compiler:10} {:8.1} ms {:5.0} MB; ", cost.milliseconds, cost.megabytes);
            println!("zspv -j2 takes {time:.3} of the time and {memory:.2} of the memory");
        }
    }
}

pub fn growth(scratch: &Path) {
    for (name, size, program) in programs::GROWTH {
        let [small, large] = [size, 10 * size]
            .map(|size| race(&[Compiler::Zspv(None)], &programs::write(scratch, &program(size)), scratch, 5)[0]);
        let (time, memory) = (large.milliseconds / small.milliseconds, large.megabytes / small.megabytes);
        println!(
            "{name:18} {size:6} to {:7}: {:7.1} to {:7.1} ms; time {time:.1} times, memory {memory:.1} times",
            10 * size,
            small.milliseconds,
            large.milliseconds
        );
    }
}

pub fn comptime(scratch: &Path) {
    let compilers = Compiler::installed(&[Compiler::Zspv(None), Compiler::Zig]);
    for (compiler, cost) in
        compilers.iter().zip(race(&compilers, &programs::write(scratch, &programs::comptime_heavy()), scratch, 3))
    {
        println!("{compiler:10} {:8.1} ms {:5.0} MB", cost.milliseconds, cost.megabytes);
    }
}
