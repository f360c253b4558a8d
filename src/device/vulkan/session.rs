//! One dispatch, draw or launch of rays: its command buffer, and the objects that live as long as it does.

use std::time::Duration;

use ash::prelude::VkResult;
use ash::vk;

use super::Device;
use super::memory::{Buffer, Texture};
use crate::device::{DeviceError, Result};

type Destructor = Box<dyn FnOnce(&ash::Device) + Send + Sync>;

/// Objects that have outlived their session. [`Device::release`] destroys them.
#[derive(Default)]
pub struct Kept(Vec<Destructor>);

pub struct Session<'a> {
    pub gpu: &'a mut Device,
    pub commands: vk::CommandBuffer,
    /// What is copied to the device before each run, and back after the last.
    pub buffers: Vec<Buffer>,
    pub textures: Vec<Texture>,
    pool: vk::CommandPool,
    destructors: Vec<Destructor>,
}

impl<'a> Session<'a> {
    /// Starts recording.
    pub fn new(gpu: &'a mut Device) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family);
        let (commands, pool, buffers, textures, destructors) = Default::default();
        let mut session = Self { gpu, commands, buffers, textures, pool, destructors };
        // SAFETY: the device was created with a queue of this family.
        let created = unsafe { session.device().create_command_pool(&info, None) };
        session.pool = session.own(created, ash::Device::destroy_command_pool)?;
        session.start_recording()?;
        Ok(session)
    }

    fn start_recording(&mut self) -> Result<()> {
        let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
        // SAFETY: the pool is this session's alone, and frees the buffer with itself.
        self.commands = unsafe { self.device().allocate_command_buffers(&info) }?[0];
        // SAFETY: the buffer is new, so it is neither recording nor pending.
        Ok(unsafe { self.device().begin_command_buffer(self.commands, &vk::CommandBufferBeginInfo::default()) }?)
    }

    pub fn device(&self) -> &ash::Device {
        &self.gpu.device
    }

    /// Takes a newly created object, and destroys it with the session.
    pub fn own<T: Copy + Send + Sync + 'static>(
        &mut self,
        created: VkResult<T>,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>),
    ) -> Result<T> {
        let object = created?;
        // SAFETY: this is the device that created the object, and `at_end` says when it runs.
        self.at_end(move |device| unsafe { destroy(device, object, None) });
        Ok(object)
    }

    /// `drop` calls this once, after those that are added later, and only when no work is running.
    pub fn at_end(&mut self, destroy: impl FnOnce(&ash::Device) + Send + Sync + 'static) {
        self.destructors.push(Box::new(destroy));
    }

    pub fn own_pipeline(
        &mut self,
        created: std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<vk::Pipeline> {
        self.own(created.map(|pipelines| pipelines[0]).map_err(|(_, error)| error), ash::Device::destroy_pipeline)
    }

    /// Makes everything that is recorded so far visible to everything after it, and to the host.
    pub fn barrier(&self, images: &[vk::ImageMemoryBarrier<'_>]) {
        let after = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE | vk::AccessFlags::HOST_READ;
        let memory =
            [vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE).dst_access_mask(after)];
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        // SAFETY: the buffer is recording, and `draw` records no barrier inside its render pass. The images are this
        // session's.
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

    /// Runs what is recorded, waits, and starts recording again.
    pub fn submit(&mut self, timeout: Duration) -> Result<()> {
        self.barrier(&[]);
        // SAFETY: the default description has no flags and no pointers.
        let created = unsafe { self.device().create_fence(&vk::FenceCreateInfo::default(), None) };
        let fence = self.own(created, ash::Device::destroy_fence)?;
        // SAFETY: the buffer is recording, and any render pass has ended.
        unsafe { self.device().end_command_buffer(self.commands) }?;
        let commands = [self.commands];
        let submission = vk::SubmitInfo::default().command_buffers(&commands);
        // SAFETY: the buffer is complete, the fence is new, and the session has the queue to itself. What the commands
        // use is destroyed only after they have run.
        unsafe { self.device().queue_submit(self.gpu.queue, &[submission], fence) }?;
        let nanoseconds = timeout.as_nanos().try_into().unwrap_or(u64::MAX);
        // SAFETY: the fence is this session's, and has been submitted.
        let waited = unsafe { self.device().wait_for_fences(&[fence], true, nanoseconds) };
        // After any other result, the work may still be running.
        self.gpu.owner.is_stuck = !matches!(waited, Ok(()) | Err(vk::Result::ERROR_DEVICE_LOST));
        waited.map_err(|error| if error == vk::Result::TIMEOUT { DeviceError::TimedOut } else { error.into() })?;
        self.start_recording()
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.gpu.release(Kept(std::mem::take(&mut self.destructors)));
    }
}

impl Device {
    /// Does some work in a session, and hands over the objects that it made.
    pub fn keeping<T>(&mut self, work: impl FnOnce(&mut Session<'_>) -> Result<T>) -> Result<(T, Kept)> {
        if self.owner.is_stuck {
            return Err(DeviceError::TimedOut);
        }
        let mut session = Session::new(self)?;
        let own_objects = session.destructors.len();
        let outcome = work(&mut session);
        let made = session.gpu.owner.check_validity().and(outcome)?;
        Ok((made, Kept(session.destructors.split_off(own_objects))))
    }

    /// Destroys objects of this device. What a running shader may still use is never destroyed.
    pub fn release(&mut self, objects: Kept) {
        if !self.owner.is_stuck {
            objects.0.into_iter().rev().for_each(|destroy| destroy(&self.device));
        }
    }
}
