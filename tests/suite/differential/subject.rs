//! What is under test: compiles a batch, validates the module and runs it on a device.

use std::process::Command;

use zspv::device::{Api, Device};
use zspv::spirv::Module;
use zspv::{Optimize, Profile, Target};

use super::batch::{self, Results};
use super::draft::Draft;
use super::worker;
use crate::support::{InMemory, Scratch, options, skip, text};
use crate::webgpu::wgpu::Wgpu;

#[derive(Clone, Copy, Debug)]
pub struct Configuration {
    pub api: Api,
    pub optimize: Optimize,
    pub runner: Runner,
    /// Whether Vulkan has `+variable_pointers`, which no program needs.
    pub has_variable_pointers: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Runner {
    Driver,
    /// Anything that it finds is a fault.
    Interpreter,
    /// With the profile for WebGPU.
    Wgpu,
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
        format!("{:?}-{:?}-{:?}", self.api, self.optimize, self.runner).to_lowercase()
    }

    /// False after a skip. Listing devices compiles nothing, so both APIs may do it in one process.
    pub fn can_run(self) -> bool {
        match self.runner {
            Runner::Driver => Device::list(self.api).inspect_err(|error| skip(&error.to_string())).is_ok(),
            Runner::Interpreter => true,
            Runner::Wgpu => Wgpu::start().is_some(),
        }
    }

    /// WebGPU has neither strict floats nor atomic operations that order others.
    pub fn takes(self, draft: &Draft) -> bool {
        self.runner != Runner::Wgpu || ![".strict", ".acq_rel"].iter().any(|lacking| draft.render().contains(lacking))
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
        match self.runner {
            Runner::Driver => worker::run(self.api, drafts.len(), &scratch).map_err(Fault::Crashed),
            Runner::Interpreter => {
                let mut interpreter = Device::open(self.api, Some(Device::INTERPRETER)).unwrap();
                let results = worker::dispatch(&mut interpreter, self.api, drafts.len(), &compiled);
                results.map(|bytes| batch::results(&bytes)).map_err(|error| Fault::Found(error.to_string()))
            }
            Runner::Wgpu => {
                let mut buffers = batch::buffers(self.api, drafts.len());
                let groups = (drafts.len() * batch::GROUPS) as u32;
                Wgpu::start().unwrap().dispatch(&compiled, groups, &mut buffers).map_err(Fault::Crashed)?;
                Ok(batch::results(&batch::gathered(self.api, &buffers)))
            }
        }
    }

    fn compile(self, drafts: &[Draft]) -> Result<Module, Fault> {
        let mut options = options("main.zig", self.api);
        options.optimize = self.optimize;
        options.profile = if self.runner == Runner::Wgpu { Profile::WebGpu } else { Profile::Full };
        options.recursion_depth = batch::NESTED_CALLS;
        if self.api == Api::Vulkan && self.has_variable_pointers {
            options.target = Target::parse("spirv32-vulkan", Some("vulkan_v1_2+variable_pointers")).unwrap();
        }
        let compilation = zspv::compile(&options, &InMemory(self.source(drafts).as_bytes()));
        compilation.module.ok_or_else(|| Fault::Refused(compilation.diagnostics[0].message.clone()))
    }
}

fn run(command: &mut Command) -> Result<(), String> {
    let output = command.output().unwrap();
    if output.status.success() { Ok(()) } else { Err(format!("{}\n{}", output.status, text(&output.stderr))) }
}
