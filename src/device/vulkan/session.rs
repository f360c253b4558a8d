//! One submission: its command buffer, and the objects that live as long as it does.

use std::ffi::CString;
use std::time::Duration;

use ash::prelude::VkResult;
use ash::vk;

use super::Device;
use crate::device::{DeviceError, Inputs, Result, Shader};
use crate::spirv::ExecutionModel;
use crate::spirv::reflect::Reflection;

type Destructor = Box<dyn FnOnce(&ash::Device)>;

pub struct Session<'a> {
    pub gpu: &'a mut Device,
    pub commands: vk::CommandBuffer,
    destructors: Vec<Destructor>,
}

/// A shader that is ready for a pipeline.
pub struct Stage {
    pub flags: vk::ShaderStageFlags,
    pub reflection: Reflection,
    module: vk::ShaderModule,
    name: CString,
}

impl<'a> Session<'a> {
    /// Starts recording.
    pub fn new(gpu: &'a mut Device) -> Result<Self> {
        if gpu.owner.is_stuck {
            return Err(DeviceError::TimedOut);
        }
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family);
        let mut session = Self { gpu, commands: vk::CommandBuffer::null(), destructors: Vec::new() };
        let pool = session
            .own(unsafe { session.device().create_command_pool(&info, None) }, ash::Device::destroy_command_pool)?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        session.commands = unsafe { session.device().allocate_command_buffers(&info) }?[0];
        unsafe { session.device().begin_command_buffer(session.commands, &vk::CommandBufferBeginInfo::default()) }?;
        Ok(session)
    }

    pub fn device(&self) -> &ash::Device {
        &self.gpu.device
    }

    /// Takes a newly created object, and destroys it with the session.
    pub fn own<T: Copy + 'static>(
        &mut self,
        created: VkResult<T>,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>),
    ) -> Result<T> {
        let object = created?;
        self.destructors.push(Box::new(move |device| unsafe { destroy(device, object, None) }));
        Ok(object)
    }

    pub fn own_pipeline(
        &mut self,
        created: std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<vk::Pipeline> {
        self.own(created.map(|pipelines| pipelines[0]).map_err(|(_, error)| error), ash::Device::destroy_pipeline)
    }

    pub fn stage(&mut self, shader: Shader<'_>) -> Result<Stage> {
        let reflection = shader.module.reflect();
        let flags = match shader.stage(&reflection)?.model {
            Some(ExecutionModel::GLCompute) => vk::ShaderStageFlags::COMPUTE,
            Some(ExecutionModel::Vertex) => vk::ShaderStageFlags::VERTEX,
            Some(ExecutionModel::Fragment) => vk::ShaderStageFlags::FRAGMENT,
            Some(ExecutionModel::TaskEXT) => vk::ShaderStageFlags::TASK_EXT,
            Some(ExecutionModel::MeshEXT) => vk::ShaderStageFlags::MESH_EXT,
            _ => {
                return Err(DeviceError::Mismatch(format!(
                    "'{}' is not of a stage that can run here",
                    shader.entry_point
                )));
            }
        };
        self.gpu.check_support(shader.module, &reflection)?;
        let words = shader.module.to_words();
        let created =
            unsafe { self.device().create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None) };
        Ok(Stage {
            flags,
            reflection,
            module: self.own(created, ash::Device::destroy_shader_module)?,
            name: shader.c_name(),
        })
    }

    /// Makes everything that is recorded so far visible to everything after it, and to the host.
    pub fn barrier(&self, images: &[vk::ImageMemoryBarrier<'_>]) {
        let after = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE | vk::AccessFlags::HOST_READ;
        let memory =
            [vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE).dst_access_mask(after)];
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        unsafe {
            self.device().cmd_pipeline_barrier(
                self.commands,
                all,
                all | vk::PipelineStageFlags::HOST,
                vk::DependencyFlags::empty(),
                &memory,
                &[],
                images,
            );
        }
    }

    /// Runs what is recorded, and waits.
    pub fn submit(&mut self, timeout: Duration) -> Result<()> {
        self.barrier(&[]);
        let fence = self.own(
            unsafe { self.device().create_fence(&vk::FenceCreateInfo::default(), None) },
            ash::Device::destroy_fence,
        )?;
        let waited = unsafe {
            self.device().end_command_buffer(self.commands)?;
            self.device().queue_submit(
                self.gpu.queue,
                &[vk::SubmitInfo::default().command_buffers(&[self.commands])],
                fence,
            )?;
            self.device().wait_for_fences(&[fence], true, timeout.as_nanos().try_into().unwrap_or(u64::MAX))
        };
        self.gpu.owner.is_stuck = waited == Err(vk::Result::TIMEOUT);
        if self.gpu.owner.is_stuck { Err(DeviceError::TimedOut) } else { Ok(waited?) }
    }
}

impl Drop for Session<'_> {
    /// What a running shader may still use is never destroyed.
    fn drop(&mut self) {
        if !self.gpu.owner.is_stuck {
            self.destructors.drain(..).rev().for_each(|destroy| destroy(&self.gpu.device));
        }
    }
}

impl Stage {
    pub fn info<'a>(&'a self, specialization: &'a vk::SpecializationInfo<'a>) -> vk::PipelineShaderStageCreateInfo<'a> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(self.flags)
            .module(self.module)
            .name(&self.name)
            .specialization_info(specialization)
    }
}

/// The entries and the data of a `VkSpecializationInfo`.
pub fn specialization(inputs: &Inputs) -> (Vec<vk::SpecializationMapEntry>, Vec<u8>) {
    let mut data = Vec::new();
    let entry = |(id, bytes): &(u32, Vec<u8>)| {
        let offset = data.len() as u32;
        data.extend_from_slice(bytes);
        vk::SpecializationMapEntry { constant_id: *id, offset, size: bytes.len() }
    };
    (inputs.specialization.iter().map(entry).collect(), data)
}
