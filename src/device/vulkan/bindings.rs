//! Gives the inputs to a pipeline, by what its shaders' reflection asks for.

use std::collections::BTreeMap;

use ash::vk;

use super::memory::{Buffer, Texture};
use super::session::{Session, Stage};
use super::shape::Shape;
use crate::device::{DeviceError, Filter, Image, Inputs, Resource, Result};
use crate::spirv::reflect::{self, DescriptorType, Reflection, TypeKind};

/// The inputs on the device.
pub struct Bindings {
    pub layout: vk::PipelineLayout,
    /// One for each resource.
    objects: Vec<Object>,
    sets: Vec<vk::DescriptorSet>,
    push_constants: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Object {
    buffer: Option<Buffer>,
    /// How many of its bytes a descriptor shows.
    range: usize,
    texture: Option<Texture>,
    sampler: vk::Sampler,
}

/// For each set and binding: the type, and the positions of its resources.
type Slots = BTreeMap<(u32, u32), (vk::DescriptorType, Vec<usize>)>;

/// How the shaders use a resource, if it is an image.
#[derive(Clone, Copy, Default)]
struct ImageUse {
    shape: Option<Shape>,
    usage: vk::ImageUsageFlags,
}

impl Bindings {
    /// Makes an object of each input.
    pub fn new(
        session: &mut Session<'_>,
        stages: &[Stage],
        inputs: &Inputs,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let (slots, uses) = slots(stages, inputs)?;
        session.gpu.check_descriptor_limits(&pool_sizes(&slots))?;
        let resources = inputs.resources.iter().zip(uses);
        let mut objects: Vec<Object> =
            resources.map(|((_, resource), used)| create(session, resource, used, warnings)).collect::<Result<_>>()?;
        for (binding, (kind, given)) in &slots {
            let is_viewed = stages.iter().any(|stage| stage.reflection.viewed_bindings.contains(binding));
            for &position in given {
                objects[position].range = objects[position].range.next_multiple_of(if is_viewed { 4 } else { 1 });
                warnings.extend(session.gpu.excess_of_range(*kind, objects[position].range));
            }
        }
        let push_constants = push_constants(session, stages, inputs, &objects)?;
        let set_layouts = set_layouts(session, &slots)?;
        let range =
            [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::ALL).size(push_constants.len() as u32)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
        let info = if push_constants.is_empty() { info } else { info.push_constant_ranges(&range) };
        // SAFETY: the sets, their descriptors and the push constants have been checked against the device's limits, and
        // the range is whole words and not empty.
        let created = unsafe { session.device().create_pipeline_layout(&info, None) };
        let layout = session.own(created, ash::Device::destroy_pipeline_layout)?;
        let sets =
            if slots.is_empty() { Vec::new() } else { descriptor_sets(session, &slots, &set_layouts, &objects)? };
        Ok(Self { layout, objects, sets, push_constants })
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
            let staging = object.buffer.map(|buffer| buffer.staging).or(object.texture.map(|texture| texture.staging));
            if let (Resource::Buffer(bytes) | Resource::Image(Image { bytes, .. }, _), Some(staging)) =
                (resource, staging)
            {
                bytes.copy_from_slice(staging.contents(session));
            }
        }
    }
}

/// The slots, and the use of each resource.
fn slots(stages: &[Stage], inputs: &Inputs) -> Result<(Slots, Vec<ImageUse>)> {
    let (mut slots, mut uses) = (Slots::new(), vec![ImageUse::default(); inputs.resources.len()]);
    for Stage { reflection, .. } in stages {
        for wanted in &reflection.resources {
            let (name, set, binding) = (&wanted.variable.name, wanted.set, wanted.binding);
            let mismatch =
                |problem| DeviceError::Mismatch(format!("'{name}' at set {set}, binding {binding} {problem}"));
            let is_here = |&position: &usize| inputs.resources[position].0 == Some((set, binding));
            let given: Vec<usize> = (0..inputs.resources.len()).filter(is_here).collect();
            let (count, kind) = (wanted.count.unwrap_or(1) as usize, wanted.descriptor_type.name());
            if given.len() < count {
                return Err(mismatch(format!("needs {count} of type {kind}, and has {}", given.len())));
            }
            let mut kind = vk::DescriptorType::default();
            for &position in &given {
                let resource = &inputs.resources[position].1;
                kind = descriptor_type(wanted, reflection, resource, &mut uses[position]).map_err(mismatch)?;
            }
            slots.insert((set, binding), (kind, given));
        }
    }
    Ok((slots, uses))
}

fn pool_sizes(slots: &Slots) -> Vec<vk::DescriptorPoolSize> {
    slots.values().map(|(ty, given)| vk::DescriptorPoolSize { ty: *ty, descriptor_count: given.len() as u32 }).collect()
}

/// Checks that a resource suits a variable, and adds to its use.
fn descriptor_type(
    wanted: &reflect::Resource,
    reflection: &Reflection,
    given: &Resource,
    used: &mut ImageUse,
) -> std::result::Result<vk::DescriptorType, String> {
    let mut ty = &reflection[wanted.variable.ty];
    if let TypeKind::SampledImage { image } = ty.kind {
        ty = &reflection[image];
    }
    let kind = match (wanted.descriptor_type, given) {
        (_, Resource::Buffer(bytes)) if (bytes.len() as u64) < ty.size => {
            return Err(format!("needs {} bytes, and has {}", ty.size, bytes.len()));
        }
        (DescriptorType::UniformBuffer, Resource::Buffer(_)) => vk::DescriptorType::UNIFORM_BUFFER,
        (DescriptorType::StorageBuffer, Resource::Buffer(_)) => vk::DescriptorType::STORAGE_BUFFER,
        (DescriptorType::Sampler, Resource::Sampler(_)) => vk::DescriptorType::SAMPLER,
        (DescriptorType::SampledImage, Resource::Image(..)) => vk::DescriptorType::SAMPLED_IMAGE,
        (DescriptorType::StorageImage, Resource::Image(..)) => vk::DescriptorType::STORAGE_IMAGE,
        (DescriptorType::CombinedImageSampler, Resource::Image(..)) => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        (kind, _) => return Err(format!("is a {} of type '{}', which is not what it is given", kind.name(), ty.name)),
    };
    if let Resource::Image(image, _) = given {
        let is_storage = kind == vk::DescriptorType::STORAGE_IMAGE;
        used.usage |= if is_storage { vk::ImageUsageFlags::STORAGE } else { vk::ImageUsageFlags::SAMPLED };
        used.shape = Some(Shape::of(&ty.kind, image)?);
    }
    Ok(kind)
}

fn create(
    session: &mut Session<'_>,
    resource: &Resource,
    used: ImageUse,
    warnings: &mut Vec<String>,
) -> Result<Object> {
    Ok(match resource {
        Resource::Buffer(bytes) => {
            Object { buffer: Some(session.buffer(bytes)?), range: bytes.len(), ..Object::default() }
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
        let Some(buffer) = objects[address.buffer].buffer else { continue };
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.handle);
        // SAFETY: the device has addresses, so `Session::buffer` made the buffer and its memory for them.
        let base = unsafe { session.device().get_buffer_device_address(&info) };
        let holder = address
            .holder
            .and_then(|holder| objects[holder].buffer)
            .map_or(&mut *bytes, |holder| holder.staging.contents(session));
        holder[address.offset..][..8].copy_from_slice(&base.wrapping_add(address.target_offset).to_le_bytes());
    }
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    Ok(bytes)
}

fn set_layouts(session: &mut Session<'_>, slots: &Slots) -> Result<Vec<vk::DescriptorSetLayout>> {
    let Some((&(last_set, _), _)) = slots.last_key_value() else { return Ok(Vec::new()) };
    let limit = session.gpu.properties.limits.max_bound_descriptor_sets;
    if last_set >= limit {
        return Err(DeviceError::Unsupported(format!(
            "the device has {limit} descriptor sets, and the module uses set {last_set}"
        )));
    }
    let layout = |set| {
        let binding = |(&(_, binding), (kind, given)): (&(u32, u32), &(vk::DescriptorType, Vec<usize>))| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(binding).descriptor_type(*kind);
            binding.descriptor_count(given.len() as u32).stage_flags(vk::ShaderStageFlags::ALL)
        };
        let bindings: Vec<_> = slots.range((set, 0)..=(set, u32::MAX)).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the bindings are keys of a map, so each number occurs once.
        let created = unsafe { session.device().create_descriptor_set_layout(&info, None) };
        session.own(created, ash::Device::destroy_descriptor_set_layout)
    };
    (0..=last_set).map(layout).collect()
}

fn descriptor_sets(
    session: &mut Session<'_>,
    slots: &Slots,
    layouts: &[vk::DescriptorSetLayout],
    objects: &[Object],
) -> Result<Vec<vk::DescriptorSet>> {
    let sizes = pool_sizes(slots);
    let info = vk::DescriptorPoolCreateInfo::default().max_sets(layouts.len() as u32).pool_sizes(&sizes);
    // SAFETY: there is at least one slot, and so one set, and each slot has at least one descriptor.
    let created = unsafe { session.device().create_descriptor_pool(&info, None) };
    let pool = session.own(created, ash::Device::destroy_descriptor_pool)?;
    let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(layouts);
    // SAFETY: the pool is this session's, and was sized for these layouts.
    let sets = unsafe { session.device().allocate_descriptor_sets(&info) }?;
    for (&(set, binding), (kind, given)) in slots {
        for (element, object) in (0..).zip(given.iter().map(|&position| objects[position])) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(sets[set as usize])
                .dst_binding(binding)
                .dst_array_element(element)
                .descriptor_type(*kind);
            let buffer = object
                .buffer
                .map(|buffer| [vk::DescriptorBufferInfo::default().buffer(buffer.handle).range(object.range as u64)]);
            let image_view = object.texture.map(|texture| texture.view).unwrap_or_default();
            let image = [vk::DescriptorImageInfo {
                sampler: object.sampler,
                image_view,
                image_layout: vk::ImageLayout::GENERAL,
            }];
            let write = buffer.as_ref().map_or(write.image_info(&image), |buffer| write.buffer_info(buffer));
            // SAFETY: the set is not bound yet, and its layout has this element and type. `descriptor_type` matched the
            // object to the type and gave an image its usage.
            unsafe { session.device().update_descriptor_sets(&[write], &[]) };
        }
    }
    Ok(sets)
}
