//! A second process that holds the device, so that a test which never ends, or crashes the driver, can be killed.
//!
//! Both directions carry frames: a length, then bytes. A request is a module. A reply is a status byte, then a
//! report, the device's name or a message.

use std::io::{self, Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::REPORT_BYTES;
use super::channel::Channel;
use crate::device::{Api, Device, Inputs, Resource, Shader};
use crate::spirv::Module;

/// The first argument that makes `zspv` a worker. The API and a device selector follow.
pub const ARGUMENT: &str = "--device-worker";

/// Opening a device may load a large driver.
const START_TIMEOUT: Duration = Duration::from_secs(60);

type Reply = Result<Vec<u8>, String>;

pub struct Worker {
    child: Child,
    requests: Box<dyn Write + Send>,
    replies: Receiver<Reply>,
    pub device_name: String,
}

fn write_frame(stream: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(&(bytes.len() as u32).to_le_bytes())?;
    stream.write_all(bytes)?;
    stream.flush()
}

fn read_frame(stream: &mut impl Read) -> Option<Vec<u8>> {
    let mut length = [0; 4];
    stream.read_exact(&mut length).ok()?;
    let mut bytes = Vec::new();
    stream.take(u32::from_le_bytes(length).into()).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

impl Worker {
    pub fn start(api: Api, selector: Option<&str>) -> Result<Self, String> {
        let spawn = |program| {
            let mut command = Command::new(program);
            // PoCL puts barriers in loops to run invocations side by side, and may then run some code twice. A test
            // has one invocation, and loses nothing by this.
            command.env("POCL_FORCE_PARALLEL_OUTER_LOOP", "0");
            // A test runs once, and lavapipe would spend several times as long on optimising it as on all the rest.
            if std::env::var_os("GALLIVM_PERF").is_none() {
                command.env("GALLIVM_PERF", "nopt");
            }
            let channel = Channel::to_child(command.args([ARGUMENT, &format!("{api:?}")]).args(selector))?;
            Ok((command.spawn()?, channel))
        };
        let (child, Channel { mut incoming, outgoing }) = std::env::current_exe()
            .and_then(spawn)
            .map_err(|cause| format!("cannot start a process for the device: {cause}"))?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            while let Some([status, bytes @ ..]) = read_frame(&mut incoming).as_deref() {
                let _ = sender.send(if *status == 0 {
                    Ok(bytes.to_vec())
                } else {
                    Err(String::from_utf8_lossy(bytes).into_owned())
                });
            }
        });
        let mut worker = Self { child, requests: outgoing, replies, device_name: String::new() };
        worker.device_name = String::from_utf8_lossy(&worker.reply(START_TIMEOUT)?).into_owned();
        Ok(worker)
    }

    /// The report of a test. After an error, the worker should be replaced.
    pub fn run(&mut self, module: &Module, timeout: Duration) -> Reply {
        write_frame(&mut self.requests, &module.encode()).map_err(|_| "the driver crashed")?;
        self.reply(timeout)
    }

    fn reply(&mut self, timeout: Duration) -> Reply {
        self.replies.recv_timeout(timeout).map_err(|error| match error {
            RecvTimeoutError::Timeout => format!("the test did not end within {} s", timeout.as_secs_f32()),
            RecvTimeoutError::Disconnected => "the driver crashed".into(),
        })?
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The worker's side. It ends when its input does.
pub fn serve(api: &str, selector: Option<&str>) -> io::Result<()> {
    let Channel { mut incoming, mut outgoing } = Channel::to_parent()?;
    let mut send = |reply: Reply| {
        let frame =
            reply.map_or_else(|message| [&[1], message.as_bytes()].concat(), |bytes| [&[0], &bytes[..]].concat());
        write_frame(&mut outgoing, &frame)
    };
    let api = if api == format!("{:?}", Api::OpenCl) { Api::OpenCl } else { Api::Vulkan };
    let mut device = match Device::open(api, selector) {
        Ok(device) => device,
        Err(error) => return send(Err(error.to_string())),
    };
    send(Ok(device.name().into()))?;
    while let Some(request) = read_frame(&mut incoming) {
        send(run_test(&mut device, &request))?;
    }
    Ok(())
}

fn run_test(device: &mut Device, module: &[u8]) -> Reply {
    let module = Module::decode(module).map_err(|error| error.to_string())?;
    // The other process keeps the time.
    let mut inputs = Inputs { timeout: Duration::from_secs(u32::MAX.into()), ..Inputs::default() };
    inputs.resources.push((Some((0, 0)), Resource::Buffer(vec![0; REPORT_BYTES])));
    device
        .dispatch(Shader { module: &module, entry_point: "run_test" }, [1; 3], &mut inputs)
        .map_err(|error| error.to_string())?;
    match inputs.resources.pop() {
        Some((_, Resource::Buffer(report))) => Ok(report),
        _ => Err("the device returned no report".into()),
    }
}
