//! The worker's own side.

use std::io;

use super::channel::Channel;
use super::protocol::{self, Done, Job, Reply, Work};
use crate::device::{Api, Device, DeviceError, Observer, Shader};
use crate::spirv::Module;

/// Does jobs until its input ends.
pub fn serve(api: &str, selector: Option<&str>) -> io::Result<()> {
    let Channel { mut incoming, mut outgoing } = Channel::to_parent()?;
    let api = if api == format!("{:?}", Api::OpenCl) { Api::OpenCl } else { Api::Vulkan };
    let opened = Device::open(api, selector);
    let name = opened.as_ref().map(|device| device.name().to_owned()).map_err(Clone::clone);
    protocol::send(&mut outgoing, &Reply::Opened(name))?;
    let Ok(mut device) = opened else { return Ok(()) };
    while let Some(mut job) = protocol::receive::<Job>(&mut incoming) {
        // If this cannot be sent, nor can the results.
        let mut on_start = || _ = protocol::send(&mut outgoing, &Reply::Started);
        let mut observer = Observer { repeats: job.repeats, on_start: Some(&mut on_start), ..Observer::default() };
        let outcome = perform(&mut device, &mut job, &mut observer);
        let Observer { times, instructions, warnings, .. } = observer;
        let done = Done { outcome, work: job.work, inputs: job.inputs, times, instructions, warnings };
        protocol::send(&mut outgoing, &Reply::Done(Box::new(done)))?;
    }
    Ok(())
}

fn perform(device: &mut Device, job: &mut Job, observer: &mut Observer) -> Result<(), DeviceError> {
    let modules = job.shaders.iter().map(|(bytes, _)| Module::decode(bytes)).collect::<Result<Vec<_>, _>>();
    let modules = modules.map_err(|error| DeviceError::Mismatch(error.to_string()))?;
    let shaders: Vec<_> =
        modules.iter().zip(&job.shaders).map(|(module, (_, name))| Shader { module, entry_point: name }).collect();
    match &mut job.work {
        Work::Dispatch(groups) => device.observe_dispatch(shaders[0], *groups, &mut job.inputs, observer),
        Work::Trace(rays) => device.observe_rays(&shaders, rays, &mut job.inputs, observer),
        Work::Draw(scene) => device.observe_draw(&shaders, scene, &mut job.inputs, observer),
    }
}
