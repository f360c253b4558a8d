//! Runs compute shaders and kernels with no driver, and finds what a driver would let pass.
//!
//! It reads only the finished module, so it also judges the compiler. [`translate`] turns one entry point into a
//! [`Program`](program::Program) of steps on scalars, and [`run`] takes the workgroups one after another.

mod findings;
mod memory;
mod operations;
mod order;
mod program;
mod races;
mod run;
mod translate;
mod types;

use std::time::Instant;

pub use self::findings::{Finding, Remark, SourceLine};
use self::memory::Memory;
use super::{DeviceError, Inputs, Observer, Result, Shader};

pub fn dispatch(shader: Shader<'_>, groups: [u32; 3], inputs: &mut Inputs, observer: &mut Observer) -> Result<()> {
    observer.start();
    for _ in 0..observer.repeats {
        let start = Instant::now();
        if run_once(shader, groups, &mut inputs.clone()).is_err() {
            break;
        }
        observer.times.push(start.elapsed());
    }
    observer.instructions = Some(run_once(shader, groups, inputs)?);
    Ok(())
}

fn run_once(shader: Shader<'_>, groups: [u32; 3], inputs: &mut Inputs) -> Result<u64> {
    let mut memory = Memory::new(shader.module, inputs)?;
    let program = translate::translate(shader, inputs, &mut memory)?;
    let outcome = run::run(&program, &mut memory, groups, inputs.timeout);
    memory.copy_results(inputs);
    outcome
}

pub fn unsupported(what: impl std::fmt::Display) -> DeviceError {
    DeviceError::Unsupported(format!("unsupported: {what} in the interpreter"))
}

fn invalid(problem: &str) -> DeviceError {
    DeviceError::Mismatch(format!("the module is not valid: {problem}"))
}
