//! Dispatches a compute shader.

use ash::vk;

use super::Device;
use super::bindings::Bindings;
use super::session::{self, Session};
use crate::device::{DeviceError, Inputs, Result, Shader};

impl Device {
    pub fn dispatch(&mut self, shader: Shader<'_>, groups: [u32; 3], inputs: &mut Inputs) -> Result<()> {
        let limits = self.properties.limits;
        let mut session = Session::new(self)?;
        let stages = [session.stage(shader)?];
        if stages[0].flags != vk::ShaderStageFlags::COMPUTE {
            return Err(DeviceError::Mismatch(format!("'{}' is not a compute shader", shader.entry_point)));
        }
        check_limits(&limits, groups, shader.stage(&stages[0].reflection)?.workgroup_size.unwrap_or([1; 3]))?;
        let point = vk::PipelineBindPoint::COMPUTE;
        let bindings = Bindings::new(&mut session, &stages, point, inputs)?;
        let (entries, data) = session::specialization(inputs);
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let info =
            vk::ComputePipelineCreateInfo::default().stage(stages[0].info(&specialization)).layout(bindings.layout);
        let pipeline = session.own_pipeline(unsafe {
            session.device().create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
        })?;
        unsafe {
            session.device().cmd_bind_pipeline(session.commands, point, pipeline);
            session.device().cmd_dispatch(session.commands, groups[0], groups[1], groups[2]);
        }
        bindings.finish(&mut session, inputs)
    }
}

fn check_limits(limits: &vk::PhysicalDeviceLimits, groups: [u32; 3], size: [u32; 3]) -> Result<()> {
    let exceeds = |values: [u32; 3], limits: [u32; 3]| values.iter().zip(limits).any(|(&value, limit)| value > limit);
    let (most_groups, most_invocations) =
        (limits.max_compute_work_group_count, limits.max_compute_work_group_invocations);
    if exceeds(groups, most_groups) {
        return Err(DeviceError::Unsupported(format!(
            "the device runs at most {most_groups:?} workgroups, not {groups:?}"
        )));
    }
    if exceeds(size, limits.max_compute_work_group_size)
        || size.into_iter().fold(1, u32::saturating_mul) > most_invocations
    {
        return Err(DeviceError::Unsupported(format!(
            "a workgroup of {size:?} is too large for the device, which allows {most_invocations} invocations"
        )));
    }
    Ok(())
}
