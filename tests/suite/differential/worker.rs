//! Runs modules in a second process, so that a driver that crashes takes only that process down.
//!
//! A worker serves one API for as long as it lives, because starting a driver costs more than a batch does. It reads a
//! line for each job: the number of programs, a space, and a directory with `module.spv`, to which it adds `results`.

use std::cell::RefCell;
use std::env;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use zspv::device::{Api, Device, DeviceError, Inputs, Resource, Shader};
use zspv::spirv::Module;

use super::batch::{self, GROUPS, Results};
use crate::support::{Scratch, text};

/// Set in a worker, to the name of its API.
const WORKER: &str = "ZSPV_DIFFERENTIAL_WORKER";
/// Ends a line of the worker's output after each job. Drivers and the test harness print there too.
const DONE: &str = "the job is done";

thread_local! {
    static IDLE: RefCell<Vec<Worker>> = const { RefCell::new(Vec::new()) };
}

struct Worker {
    api: Api,
    process: Child,
    /// Has its standard error.
    scratch: Scratch,
}

/// Runs the `module.spv` in a directory, which has `count` programs. An error is how the worker ended.
pub fn run(api: Api, count: usize, directory: &Scratch) -> Result<Vec<Results>, String> {
    let idle = IDLE.with_borrow_mut(|idle| idle.extract_if(.., |worker| worker.api == api).next());
    let mut worker = idle.unwrap_or_else(|| Worker::start(api));
    if !worker.completes(&format!("{count} {}", directory.path("").display())) {
        return Err(format!("{}\n{}", worker.process.wait().unwrap(), text(&worker.scratch.read("errors"))));
    }
    IDLE.with_borrow_mut(|idle| idle.push(worker));
    Ok(batch::results(&directory.read("results")))
}

impl Worker {
    fn start(api: Api) -> Self {
        let scratch = Scratch::new();
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", super::TEST, "--nocapture"]).env(WORKER, format!("{api:?}"));
        // The drivers' own optimisers and caches take most of the time, and are not what is tested.
        command.envs([("GALLIVM_PERF", "nopt"), ("MESA_SHADER_CACHE_DISABLE", "true"), ("POCL_KERNEL_CACHE", "0")]);
        command.env("POCL_EXTRA_BUILD_FLAGS", "-cl-opt-disable");
        // Without its optimiser, PoCL's usual method skips a loop after a barrier for the first invocation.
        command.env("POCL_WORK_GROUP_METHOD", "cbs");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(scratch.path("errors")).unwrap());
        Self { api, process: command.spawn().unwrap(), scratch }
    }

    fn completes(&mut self, job: &str) -> bool {
        let is_sent = writeln!(self.process.stdin.as_mut().unwrap(), "{job}").is_ok();
        let output = BufReader::new(self.process.stdout.as_mut().unwrap());
        is_sent && output.lines().map_while(Result::ok).any(|line| line.ends_with(DONE))
    }
}

impl Drop for Worker {
    /// Waiting closes its input, at which it ends.
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}

/// Does jobs until there are no more, if this process is a worker.
pub fn serve() -> Option<()> {
    let api = if env::var(WORKER).ok()? == "Vulkan" { Api::Vulkan } else { Api::OpenCl };
    let mut device = Device::open(api, None).unwrap();
    for job in io::stdin().lines().map(Result::unwrap) {
        let (count, directory) = job.split_once(' ').unwrap();
        let (count, directory) = (count.parse().unwrap(), Path::new(directory));
        let module = Module::decode(&fs::read(directory.join("module.spv")).unwrap()).unwrap();
        fs::write(directory.join("results"), dispatch(&mut device, api, count, &module).unwrap()).unwrap();
        println!("{DONE}");
    }
    Some(())
}

/// The memory of `count` programs after a run.
pub fn dispatch(device: &mut Device, api: Api, count: usize, module: &Module) -> Result<Vec<u8>, DeviceError> {
    let mut inputs = Inputs::default();
    // lavapipe compiles the whole batch within this time, and the machine may be busy.
    inputs.timeout = Duration::from_secs(600);
    let bind = |(bytes, binding)| inputs.bind(0, binding, Resource::Buffer(bytes));
    let bound: Vec<_> = batch::buffers(api, count).into_iter().zip(0..).map(bind).collect();
    device.dispatch(Shader { module, entry_point: "main" }, [(count * GROUPS) as u32, 1, 1], &mut inputs)?;
    Ok(batch::gathered(api, &bound.into_iter().map(|index| inputs.bytes(index).to_vec()).collect::<Vec<_>>()))
}
