//! What is under test: compiles a batch, validates the module and runs it on a device.

use std::process::Command;

use zspv::device::{Api, Device};
use zspv::spirv::Module;
use zspv::{Optimize, Target};

use super::batch::{self, Results};
use super::draft::Draft;
use super::worker;
use crate::support::{InMemory, Scratch, options, skip, text};

#[derive(Clone, Copy, Debug)]
pub struct Configuration {
    pub api: Api,
    pub optimize: Optimize,
    /// Whether the interpreter runs it in place of a driver. Anything that it finds is a fault.
    pub is_interpreted: bool,
    /// Whether Vulkan has `+variable_pointers`, which no program needs.
    pub has_variable_pointers: bool,
}

#[derive(Debug, PartialEq)]
pub enum Fault {
    /// The first diagnostic, which may be an internal error.
    Refused(String),
    Invalid(String),
    Crashed(String),
    /// By the interpreter.
    Found(String),
    Mismatch,
}

impl Configuration {
    pub fn name(self) -> String {
        let device = if self.is_interpreted { "interpreter" } else { "driver" };
        format!("{:?}-{:?}-{device}", self.api, self.optimize).to_lowercase()
    }

    /// A whole file that zspv can build.
    pub fn source(self, drafts: &[Draft]) -> String {
        let entry = if self.api == Api::Vulkan { include_str!("vulkan.zig") } else { include_str!("opencl.zig") };
        batch::source(drafts, &[include_str!("device.zig"), entry].concat())
    }

    pub fn evaluate(self, drafts: &[Draft]) -> Result<Vec<Results>, Fault> {
        let scratch = Scratch::new();
        let compiled = self.compile(drafts)?;
        let module = scratch.write("module.spv", compiled.encode());
        let environment = if self.api == Api::Vulkan { "vulkan1.2" } else { "opencl2.2" };
        run(Command::new("spirv-val").args(["--target-env", environment]).arg(module)).map_err(Fault::Invalid)?;
        if self.is_interpreted {
            let mut interpreter = Device::open(self.api, Some(Device::INTERPRETER)).unwrap();
            let results = worker::dispatch(&mut interpreter, self.api, drafts.len(), &compiled);
            return results.map(|bytes| batch::results(&bytes)).map_err(|error| Fault::Found(error.to_string()));
        }
        worker::run(self.api, drafts.len(), &scratch).map_err(Fault::Crashed)
    }

    fn compile(self, drafts: &[Draft]) -> Result<Module, Fault> {
        let mut options = options("main.zig", self.api);
        options.optimize = self.optimize;
        options.recursion_depth = batch::NESTED_CALLS;
        if self.api == Api::Vulkan && self.has_variable_pointers {
            options.target = Target::parse("spirv32-vulkan", Some("vulkan_v1_2+variable_pointers")).unwrap();
        }
        let compilation = zspv::compile(&options, &InMemory(self.source(drafts).as_bytes()));
        compilation.module.ok_or_else(|| Fault::Refused(compilation.diagnostics[0].message.clone()))
    }
}

/// Listing devices compiles nothing, so both APIs may do it in one process.
pub fn has_device(api: Api) -> bool {
    Device::list(api).inspect_err(|error| skip(&error.to_string())).is_ok()
}

fn run(command: &mut Command) -> Result<(), String> {
    let output = command.output().unwrap();
    if output.status.success() { Ok(()) } else { Err(format!("{}\n{}", output.status, text(&output.stderr))) }
}
