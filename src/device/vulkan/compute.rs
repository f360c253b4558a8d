//! Dispatches a compute shader.

use ash::vk;

use super::Device;
use super::bindings::Bindings;
use super::features::Profile;
use super::session::Session;
use super::stages::{self, Stage};
use crate::device::{DeviceError, Inputs, Observer, Result, Shader};

impl Device {
    pub fn dispatch(
        &mut self,
        shader: Shader<'_>,
        groups: [u32; 3],
        inputs: &mut Inputs,
        observer: &mut Observer,
    ) -> Result<()> {
        self.run(&[shader], inputs, Profile::no_more, |session, stages, inputs| {
            if stages[0].flags != vk::ShaderStageFlags::COMPUTE {
                return Err(DeviceError::Mismatch(format!("'{}' is not a compute shader", shader.entry_point)));
            }
            session.gpu.check_dispatch_limits(groups, stages[0].entry.workgroup_size.unwrap_or([1; 3]))?;
            let bindings = Bindings::new(session, stages, inputs, &mut observer.warnings)?;
            let pipeline = pipeline(session, stages, inputs, bindings.layout)?;
            if observer.on_start.is_some() {
                // lavapipe compiles at the first dispatch, even if that has no workgroups.
                record(session, &bindings, pipeline, [0; 3]);
                session.submit(inputs.timeout)?;
            }
            session.run(inputs.timeout, observer, |session| record(session, &bindings, pipeline, groups))?;
            bindings.copy_results(session, inputs);
            Ok(())
        })
    }
}

pub fn pipeline(
    session: &mut Session<'_>,
    stages: &[Stage],
    inputs: &Inputs,
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline> {
    let (entries, data) = stages::specialization(stages, inputs)?;
    let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
    let info = vk::ComputePipelineCreateInfo::default().stage(stages[0].info(&specialization)).layout(layout);
    // SAFETY: the module has this compute entry point, the layout was made from its reflection, and the constants have
    // the sizes of their types.
    let created = unsafe { session.device().create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
    session.own_pipeline(created)
}

pub fn record(session: &Session<'_>, bindings: &Bindings, pipeline: vk::Pipeline, [x, y, z]: [u32; 3]) {
    bindings.bind(session, vk::PipelineBindPoint::COMPUTE, pipeline);
    // SAFETY: the pipeline and all its inputs are bound, and the counts are within the device's limits.
    unsafe { session.device().cmd_dispatch(session.commands, x, y, z) };
}
