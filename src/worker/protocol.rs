//! What the two processes say to each other. Each message is a length, then so many bytes.

use std::io::{self, Read, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::device::{DeviceError, Inputs, Rays, Scene};

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    /// The bytes of a module, and the name of an entry point.
    pub shaders: Vec<(Vec<u8>, String)>,
    pub work: Work,
    pub inputs: Inputs,
    /// How often to run again and take the time.
    pub repeats: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Work {
    Dispatch([u32; 3]),
    Draw(Scene),
    Trace(Rays),
}

/// A job's work and inputs as the device has left them, which the interpreter gives even if it has found a fault.
#[derive(Serialize, Deserialize)]
pub struct Done {
    pub outcome: Result<(), DeviceError>,
    pub work: Work,
    pub inputs: Inputs,
    pub times: Vec<Duration>,
    pub instructions: Option<u64>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// With the device's name.
    Opened(Result<String, DeviceError>),
    /// The driver has compiled the job.
    Started,
    Done(Box<Done>),
}

pub fn send(stream: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    stream.write_all(&(bytes.len() as u64).to_le_bytes())?;
    stream.write_all(&bytes)?;
    stream.flush()
}

/// `None` once the other process has gone.
pub fn receive<Message: DeserializeOwned>(stream: &mut impl Read) -> Option<Message> {
    let (mut length, mut bytes) = ([0; 8], Vec::new());
    stream.read_exact(&mut length).ok()?;
    stream.take(u64::from_le_bytes(length)).read_to_end(&mut bytes).ok()?;
    postcard::from_bytes(&bytes).ok()
}
