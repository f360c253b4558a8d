//! Gives the inputs to a pipeline, by what its shaders' reflection asks for.

use ash::vk;

use super::descriptors;
use super::memory::{Buffer, Staging, Texture};
use super::session::Session;
use super::slots::{self, ImageUse};
use super::stages::Stage;
use crate::device::{DeviceError, Filter, Image, Inputs, Resource, Result};

/// The inputs on the device.
pub struct Bindings {
    pub layout: vk::PipelineLayout,
    /// The subpass inputs, each with its place among the input attachments.
    pub attachments: Vec<(u32, Texture)>,
    /// One for each resource, and then for each acceleration structure.
    objects: Vec<Object>,
    sets: Vec<vk::DescriptorSet>,
    push_constants: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
pub struct Object {
    pub buffer: vk::Buffer,
    /// That of the buffer, if its contents go through the host.
    pub staging: Option<Staging>,
    /// How many of its bytes a descriptor shows.
    pub range: usize,
    pub texels: vk::BufferView,
    pub texture: Option<Texture>,
    pub sampler: vk::Sampler,
    pub structure: vk::AccelerationStructureKHR,
}

impl From<Buffer> for Object {
    fn from(buffer: Buffer) -> Self {
        Self { buffer: buffer.handle, staging: Some(buffer.staging), range: buffer.staging.length, ..Self::default() }
    }
}

impl Bindings {
    /// Makes an object of each input.
    pub fn new(
        session: &mut Session<'_>,
        stages: &[Stage],
        inputs: &Inputs,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let (slots, uses) = slots::assign(stages, inputs)?;
        session.gpu.check_descriptor_limits(&descriptors::pool_sizes(&slots))?;
        let resources = inputs.resources.iter().zip(uses.iter().copied());
        let mut objects: Vec<Object> =
            resources.map(|((_, resource), used)| create(session, resource, used, warnings)).collect::<Result<_>>()?;
        let attachment = |(used, object): (&ImageUse, &Object)| used.attachment.zip(object.texture);
        let attachments = uses.iter().zip(&objects).filter_map(attachment).collect();
        for (binding, structure) in &inputs.structures {
            let is_used =
                slots.get(binding).is_some_and(|slot| slot.0 == vk::DescriptorType::ACCELERATION_STRUCTURE_KHR);
            let structure = if is_used { session.structure(structure)? } else { Default::default() };
            objects.push(Object { structure, ..Object::default() });
        }
        for (binding, (kind, given)) in &slots {
            let is_viewed = stages.iter().any(|stage| stage.reflection.viewed_bindings.contains(binding));
            for &position in given {
                objects[position].range = objects[position].range.next_multiple_of(if is_viewed { 4 } else { 1 });
                let excess = session.gpu.check_range(*kind, objects[position].range).err();
                warnings.extend(excess.map(|excess| format!("{excess}, so the results may be wrong")));
            }
        }
        let push_constants = push_constants(session, stages, inputs, &objects)?;
        let set_layouts = descriptors::set_layouts(session, &slots)?;
        let layout = descriptors::pipeline_layout(session, &set_layouts, push_constants.len())?;
        let sets = descriptors::sets(session, &slots, &set_layouts, &objects)?;
        Ok(Self { layout, attachments, objects, sets, push_constants })
    }

    /// For objects that are on the device already, and stay there. The sets and the bytes must fit the layout.
    pub fn in_place(layout: vk::PipelineLayout, sets: Vec<vk::DescriptorSet>, push_constants: Vec<u8>) -> Self {
        Self { layout, attachments: Vec::new(), objects: Vec::new(), sets, push_constants }
    }

    /// Records the commands that bind a pipeline of this layout, and its inputs.
    pub fn bind(&self, session: &Session<'_>, point: vk::PipelineBindPoint, pipeline: vk::Pipeline) {
        let (device, commands) = (session.device(), session.commands);
        // SAFETY: the buffer is recording, and the pipeline is of this session and of this kind.
        unsafe { device.cmd_bind_pipeline(commands, point, pipeline) };
        if !self.sets.is_empty() {
            // SAFETY: the sets have the layouts that `layout` was made from, in order, and no dynamic offsets.
            unsafe { device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &self.sets, &[]) };
        }
        if !self.push_constants.is_empty() {
            // SAFETY: the bytes and the stages are exactly those of the layout's one range.
            unsafe {
                device.cmd_push_constants(commands, self.layout, vk::ShaderStageFlags::ALL, 0, &self.push_constants)
            };
        }
    }

    /// The session has run.
    pub fn copy_results(&self, session: &mut Session<'_>, inputs: &mut Inputs) {
        for ((_, resource), object) in inputs.resources.iter_mut().zip(&self.objects) {
            let staging = object.staging.or(object.texture.map(|texture| texture.staging));
            if let (Resource::Buffer(bytes) | Resource::Image(Image { bytes, .. }, _), Some(staging)) =
                (resource, staging)
            {
                bytes.copy_from_slice(staging.contents(session));
            }
        }
    }
}

fn create(
    session: &mut Session<'_>,
    resource: &Resource,
    used: ImageUse,
    warnings: &mut Vec<String>,
) -> Result<Object> {
    Ok(match resource {
        Resource::Buffer(bytes) => session.buffer(bytes)?.into(),
        Resource::Image(image, _) if !used.buffer_usage.is_empty() => {
            let (buffer, texels) = session.texel_buffer(image, used.buffer_usage)?;
            Object { texels, ..buffer.into() }
        }
        Resource::Image(image, filter) => {
            let Some(shape) = used.shape else { return Ok(Object::default()) };
            let texture = session.texture(image, shape, used.usage)?;
            let is_refused = *filter == Filter::Linear && !session.gpu.can_blend_texels(image.format);
            if is_refused && used.usage.contains(vk::ImageUsageFlags::SAMPLED) {
                warnings.push(format!(
                    "the device cannot blend texels of the format {:?}, so it takes the nearest",
                    image.format
                ));
            }
            let sampler = session.sampler(if is_refused { Filter::Nearest } else { *filter })?;
            Object { texture: Some(texture), sampler, ..Object::default() }
        }
        Resource::Sampler(filter) => Object { sampler: session.sampler(*filter)?, ..Object::default() },
        Resource::Value(_) | Resource::Local(_) => {
            return Err(DeviceError::Mismatch("a Vulkan shader takes no arguments".into()));
        }
    })
}

/// Stores the device addresses, and returns the push constants with theirs.
fn push_constants(session: &mut Session<'_>, stages: &[Stage], inputs: &Inputs, objects: &[Object]) -> Result<Vec<u8>> {
    let mut bytes = inputs.push_constants.clone();
    let sizes = stages
        .iter()
        .flat_map(|Stage { reflection, .. }| reflection.push_constants.iter().map(|block| reflection[block.ty].size));
    let (needed, limit) = (sizes.max().unwrap_or(0), u64::from(session.gpu.properties.limits.max_push_constants_size));
    if !(needed..=limit).contains(&(bytes.len() as u64)) {
        return Err(DeviceError::Mismatch(format!(
            "the push constants need from {needed} to {limit} bytes, and have {}",
            bytes.len()
        )));
    }
    if !inputs.addresses.is_empty() && !session.gpu.has_addresses() {
        return Err(DeviceError::Unsupported("the device lacks bufferDeviceAddress".into()));
    }
    for address in &inputs.addresses {
        // `Inputs::check_sizes` found that both are buffers.
        let base = session.address_of(objects[address.buffer].buffer);
        let staging = address.holder.and_then(|holder| objects[holder].staging);
        let holder = staging.map_or(&mut *bytes, |staging| staging.contents(session));
        holder[address.offset..][..8].copy_from_slice(&base.wrapping_add(address.target_offset).to_le_bytes());
    }
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    Ok(bytes)
}
