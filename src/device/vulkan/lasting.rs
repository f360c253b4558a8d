//! Buffers and compute pipelines that stay on the device between dispatches.
//!
//! Each method takes only those that the same device made, and that have not been released.

use std::time::Duration;

use ash::vk;

use super::bindings::{Bindings, Object};
use super::session::{Kept, Session};
use super::slots::Slots;
use super::{Device, compute, descriptors, limits};
use crate::device::signature::Signature;
use crate::device::{DeviceError, Inputs, Result, Shader};
use crate::spirv::reflect::Reflection;

/// How long a copy may take.
const PATIENCE: Duration = Duration::from_secs(600);

pub struct Buffer {
    handle: vk::Buffer,
    length: usize,
    /// `None` if the device has no addresses.
    pub address: Option<u64>,
    pub objects: Kept,
}

pub struct Pipeline {
    handle: vk::Pipeline,
    layout: vk::PipelineLayout,
    set_layouts: Vec<vk::DescriptorSetLayout>,
    /// The positions count the buffers of a dispatch.
    slots: Slots,
    pub objects: Kept,
}

impl Device {
    /// A buffer of zeros. `length` is not 0.
    pub fn lasting_buffer(&mut self, length: usize) -> Result<Buffer> {
        let most = self.more_properties::<vk::PhysicalDeviceVulkan11Properties>().max_memory_allocation_size;
        if length as u64 > most.min(isize::MAX as u64) {
            let message = format!("the device allows {most} bytes in a buffer, and this needs {length}");
            return Err(DeviceError::Unsupported(message));
        }
        let ((handle, address), objects) = self.keeping(|session| {
            let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::UNIFORM_BUFFER;
            let handle = session.unfilled_buffer(length, usage)?;
            // SAFETY: the commands are recording, and the buffer is of whole words and made for transfers.
            unsafe { session.device().cmd_fill_buffer(session.commands, handle, 0, vk::WHOLE_SIZE, 0) };
            session.submit(PATIENCE)?;
            Ok((handle, session.gpu.has_addresses().then(|| session.address_of(handle))))
        })?;
        Ok(Buffer { handle, length, address, objects })
    }

    /// `bytes` is not empty, and fits in the buffer at `offset`.
    pub fn write(&mut self, buffer: &Buffer, offset: usize, bytes: &[u8]) -> Result<()> {
        self.briefly(|session| {
            let staging = session.staging(bytes)?;
            let region = vk::BufferCopy::default().dst_offset(offset as u64).size(bytes.len() as u64);
            // SAFETY: both buffers are made for transfers, and hold the region.
            unsafe { session.device().cmd_copy_buffer(session.commands, staging.handle, buffer.handle, &[region]) };
            session.submit(PATIENCE)
        })
    }

    /// The same holds of these `bytes`.
    pub fn read(&mut self, buffer: &Buffer, offset: usize, bytes: &mut [u8]) -> Result<()> {
        self.briefly(|session| {
            let staging = session.mapped(bytes.len(), vk::BufferUsageFlags::empty())?;
            let region = vk::BufferCopy::default().src_offset(offset as u64).size(bytes.len() as u64);
            // SAFETY: both buffers are made for transfers, and hold the region.
            unsafe { session.device().cmd_copy_buffer(session.commands, buffer.handle, staging.handle, &[region]) };
            session.submit(PATIENCE)?;
            bytes.copy_from_slice(staging.contents(session));
            Ok(())
        })
    }

    /// The reflection and the signature are the shader's, once `constants` has specialized it.
    pub fn lasting_pipeline(
        &mut self,
        shader: Shader<'_>,
        reflection: Reflection,
        signature: &Signature,
        constants: &Inputs,
    ) -> Result<Pipeline> {
        super::keep(shader.module)?;
        self.check_support(shader.module, &reflection)?;
        self.check_dispatch_limits([0; 3], signature.workgroup_size)?;
        limits::at_most(
            "bytes of push constants",
            signature.push_size,
            self.properties.limits.max_push_constants_size,
        )?;
        let slots = self.slots(signature)?;
        let ((handle, layout, set_layouts), objects) = self.keeping(|session| {
            let stages = session.stages(&[shader], vec![reflection])?;
            let set_layouts = descriptors::set_layouts(session, &slots)?;
            let layout = descriptors::pipeline_layout(session, &set_layouts, signature.push_size.next_multiple_of(4))?;
            Ok((compute::pipeline(session, &stages, constants, layout)?, layout, set_layouts))
        })?;
        Ok(Pipeline { handle, layout, set_layouts, slots, objects })
    }

    /// The buffers and the push constants are as [`Signature`] arranges them, for the signature of this pipeline.
    pub fn dispatch_lasting(
        &mut self,
        (pipeline, signature): (&Pipeline, &Signature),
        groups: [u32; 3],
        buffers: &[&Buffer],
        push_constants: Vec<u8>,
        timeout: Duration,
    ) -> Result<()> {
        self.check_dispatch_limits(groups, signature.workgroup_size)?;
        let mut objects = Vec::new();
        for ((kind, positions), slot) in pipeline.slots.values().zip(signature.slots.values()) {
            for buffer in positions.iter().map(|&position| buffers[position]) {
                let range = buffer.length.next_multiple_of(if slot.is_viewed { 4 } else { 1 });
                self.check_range(*kind, range)?;
                objects.push(Object { buffer: buffer.handle, range, ..Object::default() });
            }
        }
        self.briefly(|session| {
            let sets = descriptors::sets(session, &pipeline.slots, &pipeline.set_layouts, &objects)?;
            let bindings = Bindings::in_place(pipeline.layout, sets, push_constants);
            compute::record(session, &bindings, pipeline.handle, groups);
            session.submit(timeout)
        })
    }

    fn slots(&self, signature: &Signature) -> Result<Slots> {
        let kind = |is_uniform| {
            if is_uniform { vk::DescriptorType::UNIFORM_BUFFER } else { vk::DescriptorType::STORAGE_BUFFER }
        };
        let sizes = signature.slots.values();
        let sizes =
            sizes.map(|slot| vk::DescriptorPoolSize { ty: kind(slot.is_uniform), descriptor_count: slot.count });
        self.check_descriptor_limits(&sizes.collect::<Vec<_>>())?;
        let (mut slots, mut positions) = (Slots::new(), 0..);
        for (&place, slot) in &signature.slots {
            slots.insert(place, (kind(slot.is_uniform), positions.by_ref().take(slot.count as usize).collect()));
        }
        Ok(slots)
    }

    /// Does some work in a session, and keeps nothing that it made.
    fn briefly(&mut self, work: impl FnOnce(&mut Session<'_>) -> Result<()>) -> Result<()> {
        let ((), objects) = self.keeping(work)?;
        self.release(objects);
        Ok(())
    }
}
