//! A second process that holds the device, so that work which never ends, or crashes the driver, can be killed.

mod channel;
mod protocol;
mod server;

use std::fmt;
use std::io::Write;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use self::channel::Channel;
use self::protocol::Reply;
pub use self::protocol::{Done, Job, Work};
pub use self::server::serve;
use crate::device::{Api, DeviceError};

/// The first argument that makes `zspv` a worker. The API and a device selector follow.
pub const ARGUMENT: &str = "--device-worker";

/// Opening a device may load a large driver.
const START_TIMEOUT: Duration = Duration::from_secs(60);
/// How much longer than a job's own timeout to wait for its results. The worker itself notices most timeouts.
const GRACE: Duration = Duration::from_secs(10);

pub struct Worker {
    child: Child,
    requests: Box<dyn Write + Send>,
    replies: Receiver<Reply>,
    pub device_name: String,
}

/// What the work is for, which decides how the software drivers are set up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Running,
    Checking,
    Testing,
}

/// Why a job has no results. The worker takes no more after one.
pub enum Breakdown {
    CompilingTimedOut(Duration),
    RunningTimedOut(Duration),
    /// With how the process ended.
    Crashed(String),
}

impl fmt::Display for Breakdown {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CompilingTimedOut(limit) => {
                write!(formatter, "the driver did not finish compiling within {} s", limit.as_secs_f32())
            }
            Self::RunningTimedOut(limit) => {
                write!(
                    formatter,
                    "the device did not finish in time: it was still running after {} s",
                    limit.as_secs_f32()
                )
            }
            Self::Crashed(status) => write!(formatter, "the driver crashed ({status})"),
        }
    }
}

impl Worker {
    pub fn start(api: Api, selector: Option<&str>, purpose: Purpose) -> Result<Self, DeviceError> {
        let spawn = |program| {
            let mut command = Command::new(program);
            command.args([ARGUMENT, &format!("{api:?}")]).args(selector).envs(driver_settings(purpose));
            let channel = Channel::to_child(&mut command)?;
            Ok((command.spawn()?, channel))
        };
        let (child, Channel { mut incoming, outgoing }) = std::env::current_exe()
            .and_then(spawn)
            .map_err(|cause| DeviceError::Driver(format!("no process can be started for it: {cause}")))?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(
            move || while protocol::receive(&mut incoming).is_some_and(|reply| sender.send(reply).is_ok()) {},
        );
        let mut worker = Self { child, requests: outgoing, replies, device_name: String::new() };
        worker.device_name = match worker.replies.recv_timeout(START_TIMEOUT) {
            Ok(Reply::Opened(name)) => name?,
            _ => return Err(DeviceError::Driver("it crashed or hung while it was being opened".into())),
        };
        Ok(worker)
    }

    /// The job's timeout applies to the driver's compiling, and then again to running.
    pub fn run(&mut self, job: &Job) -> Result<Done, Breakdown> {
        let timeout = job.inputs.timeout;
        protocol::send(&mut self.requests, job).map_err(|_| self.crash())?;
        let (mut limit, mut lateness) = (timeout, Breakdown::CompilingTimedOut(timeout));
        loop {
            match self.replies.recv_timeout(limit) {
                Ok(Reply::Started) => {
                    (limit, lateness) = (timeout.saturating_add(GRACE), Breakdown::RunningTimedOut(timeout))
                }
                Ok(Reply::Done(done)) if done.outcome != Err(DeviceError::TimedOut) => return Ok(*done),
                Ok(_) | Err(RecvTimeoutError::Timeout) => return Err(lateness),
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
            }
        }
    }

    fn crash(&mut self) -> Breakdown {
        Breakdown::Crashed(self.child.wait().map_or_else(|cause| cause.to_string(), |status| status.to_string()))
    }
}

/// Variables for the drivers, other than those that the user has set.
fn driver_settings(purpose: Purpose) -> impl Iterator<Item = (&'static str, &'static str)> {
    let settings = [
        // PoCL puts barriers in loops to run invocations side by side, and after a failed check may run some code twice.
        ("POCL_FORCE_PARALLEL_OUTER_LOOP", "0", purpose != Purpose::Running),
        // A test runs once, and lavapipe would spend several times as long on optimising it as on all the rest.
        ("GALLIVM_PERF", "nopt", purpose == Purpose::Testing),
    ];
    let wanted = settings.into_iter().filter(|&(name, _, applies)| applies && std::env::var_os(name).is_none());
    wanted.map(|(name, value, _)| (name, value))
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
