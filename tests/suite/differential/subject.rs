//! What is under test: compiles a batch, validates the module and runs it on a device.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use zspv::Optimize;
use zspv::device::{Api, Device, Inputs, Resource, Shader};
use zspv::spirv::Module;

use super::batch::{self, INPUTS, Results};
use super::draft::Draft;
use crate::support::{InMemory, Scratch, options, skip, text, to_bytes};

/// Set in the process that runs a module: the API, the number of programs and the directory, separated by spaces.
const JOB: &str = "ZSPV_DIFFERENTIAL_JOB";

const VULKAN_ENTRY: &str = r#"
const Words = extern struct { data: @SpirvType(.{ .runtime_array = u32 }) };
const buffer = @extern(*addrspace(.storage_buffer) Words, .{ .name = "buffer", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
export fn main() callconv(.{ .spirv_kernel = .{ .x = inputs.len, .y = 1, .z = 1 } }) void {
    const words = &buffer.data;
"#;

const OPENCL_ENTRY: &str = "
export fn main(words: [*]addrspace(.global) u32) callconv(.kernel) void {
";

const BODY: &str = r#"    const id = @import("std").spirv.global_invocation_id[0];
    inline for (programs, 0..) |Program, position| {
        if (id / inputs.len == position) words[id] = Program.eval(words[id]);
    }
}
"#;

#[derive(Clone, Copy, Debug)]
pub struct Configuration {
    pub api: Api,
    pub optimize: Optimize,
}

#[derive(Debug, PartialEq)]
pub enum Fault {
    /// The first diagnostic, which may be an internal error.
    Refused(String),
    Invalid(String),
    Crashed(String),
    Mismatch,
}

impl Configuration {
    pub fn name(self) -> String {
        format!("{:?}-{:?}", self.api, self.optimize).to_lowercase()
    }

    /// A whole file that zspv can build.
    pub fn source(self, drafts: &[Draft]) -> String {
        [batch::source(drafts).as_str(), if self.api == Api::Vulkan { VULKAN_ENTRY } else { OPENCL_ENTRY }, BODY]
            .concat()
    }

    pub fn evaluate(self, drafts: &[Draft]) -> Result<Vec<Results>, Fault> {
        let scratch = Scratch::new();
        let module = scratch.write("module.spv", self.compile(drafts)?.encode());
        let environment = if self.api == Api::Vulkan { "vulkan1.2" } else { "opencl2.2" };
        run(Command::new("spirv-val").args(["--target-env", environment]).arg(module)).map_err(Fault::Invalid)?;
        let mut worker = Command::new(env::current_exe().unwrap());
        worker.args(["--exact", super::TEST, "--nocapture"]);
        worker.env(JOB, format!("{:?} {} {}", self.api, drafts.len(), scratch.path("").display()));
        // The drivers' own optimisers and caches take most of the time, and are not what is tested.
        worker.envs([("GALLIVM_PERF", "nopt"), ("MESA_SHADER_CACHE_DISABLE", "true"), ("POCL_KERNEL_CACHE", "0")]);
        run(worker.env("POCL_EXTRA_BUILD_FLAGS", "-cl-opt-disable")).map_err(Fault::Crashed)?;
        Ok(batch::results(&scratch.read("results")))
    }

    fn compile(self, drafts: &[Draft]) -> Result<Module, Fault> {
        let mut options = options("main.zig", self.api);
        options.optimize = self.optimize;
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

/// Does the job that this process was started for, if any. A driver that crashes then takes only that process down.
pub fn serve() -> Option<()> {
    let job = env::var(JOB).ok()?;
    let [api, count, directory] = job.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{JOB} is '{job}'") };
    let (count, directory) = (count.parse().unwrap(), Path::new(directory));
    let (api, groups) = if api == "Vulkan" { (Api::Vulkan, count) } else { (Api::OpenCl, count * INPUTS.len()) };
    let module = Module::decode(&fs::read(directory.join("module.spv")).unwrap()).unwrap();
    let mut inputs = Inputs::default();
    let words = inputs.bind(0, 0, Resource::Buffer(to_bytes(&INPUTS.repeat(count))));
    let shader = Shader { module: &module, entry_point: "main" };
    Device::open(api, None).unwrap().dispatch(shader, [groups as u32, 1, 1], &mut inputs).unwrap();
    fs::write(directory.join("results"), inputs.bytes(words)).unwrap();
    Some(())
}
