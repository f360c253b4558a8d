//! Dispatches a compute shader.

use ash::vk;

use super::Device;
use super::bindings::Bindings;
use super::session::{self, Session};
use crate::device::{DeviceError, Inputs, Result, Shader};
use crate::spirv::reflect::Reflection;

impl Device {
    pub fn dispatch(&mut self, shader: Shader<'_>, groups: [u32; 3], inputs: &mut Inputs) -> Result<()> {
        self.run(&[shader], inputs, |gpu, reflections, inputs| gpu.run_dispatch(shader, reflections, groups, inputs))
    }

    fn run_dispatch(
        &mut self,
        shader: Shader<'_>,
        reflections: Vec<Reflection>,
        groups: [u32; 3],
        inputs: &mut Inputs,
    ) -> Result<()> {
        let mut session = Session::new(self)?;
        let stages = session.stages(&[shader], reflections)?;
        if stages[0].flags != vk::ShaderStageFlags::COMPUTE {
            return Err(DeviceError::Mismatch(format!("'{}' is not a compute shader", shader.entry_point)));
        }
        let size = shader.stage(&stages[0].reflection)?.specialized_size(&inputs.specialization);
        session.gpu.check_dispatch_limits(groups, size)?;
        let point = vk::PipelineBindPoint::COMPUTE;
        let bindings = Bindings::new(&mut session, &stages, point, inputs)?;
        let (entries, data) = session::specialization(&stages, inputs)?;
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let info =
            vk::ComputePipelineCreateInfo::default().stage(stages[0].info(&specialization)).layout(bindings.layout);
        // SAFETY: the module has this compute entry point, the layout was made from its reflection, and the constants
        // have the sizes of their types.
        let created = unsafe { session.device().create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        let pipeline = session.own_pipeline(created)?;
        // SAFETY: the buffer is recording, and this is a compute pipeline of the same session.
        unsafe { session.device().cmd_bind_pipeline(session.commands, point, pipeline) };
        // SAFETY: the pipeline and all its inputs are bound, and the counts are within the device's limits.
        unsafe { session.device().cmd_dispatch(session.commands, groups[0], groups[1], groups[2]) };
        bindings.finish(&mut session, inputs)
    }
}
