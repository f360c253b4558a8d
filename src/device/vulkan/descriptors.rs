//! Descriptor sets and their layouts.

use ash::vk;

use super::bindings::Object;
use super::session::Session;
use super::slots::Slots;
use crate::device::{DeviceError, Result};

pub fn pool_sizes(slots: &Slots) -> Vec<vk::DescriptorPoolSize> {
    slots.values().map(|(ty, given)| vk::DescriptorPoolSize { ty: *ty, descriptor_count: given.len() as u32 }).collect()
}

pub fn set_layouts(session: &mut Session<'_>, slots: &Slots) -> Result<Vec<vk::DescriptorSetLayout>> {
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
            let is_for_fragments = *kind == vk::DescriptorType::INPUT_ATTACHMENT;
            let stages = if is_for_fragments { vk::ShaderStageFlags::FRAGMENT } else { vk::ShaderStageFlags::ALL };
            binding.descriptor_count(given.len() as u32).stage_flags(stages)
        };
        let bindings: Vec<_> = slots.range((set, 0)..=(set, u32::MAX)).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the bindings are keys of a map, so each number occurs once.
        let created = unsafe { session.device().create_descriptor_set_layout(&info, None) };
        session.own(created, ash::Device::destroy_descriptor_set_layout)
    };
    (0..=last_set).map(layout).collect()
}

/// `push_size` is in bytes, and of whole words.
pub fn pipeline_layout(
    session: &mut Session<'_>,
    set_layouts: &[vk::DescriptorSetLayout],
    push_size: usize,
) -> Result<vk::PipelineLayout> {
    let range = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::ALL).size(push_size as u32)];
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(set_layouts);
    let info = if push_size == 0 { info } else { info.push_constant_ranges(&range) };
    // SAFETY: the sets, their descriptors and the push constants have been checked against the device's limits, and the
    // range is whole words and not empty.
    let created = unsafe { session.device().create_pipeline_layout(&info, None) };
    session.own(created, ash::Device::destroy_pipeline_layout)
}

pub fn sets(
    session: &mut Session<'_>,
    slots: &Slots,
    layouts: &[vk::DescriptorSetLayout],
    objects: &[Object],
) -> Result<Vec<vk::DescriptorSet>> {
    if slots.is_empty() {
        return Ok(Vec::new());
    }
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
            update(session, write, object);
        }
    }
    Ok(sets)
}

fn update(session: &Session<'_>, write: vk::WriteDescriptorSet<'_>, object: Object) {
    use vk::DescriptorType as Type;
    let buffers = [vk::DescriptorBufferInfo::default().buffer(object.buffer).range(object.range as u64)];
    let image_view = object.texture.map(|texture| texture.view).unwrap_or_default();
    let images =
        [vk::DescriptorImageInfo { sampler: object.sampler, image_view, image_layout: vk::ImageLayout::GENERAL }];
    let (texels, structures) = ([object.texels], [object.structure]);
    let mut structures = vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&structures);
    let write = match write.descriptor_type {
        Type::UNIFORM_BUFFER | Type::STORAGE_BUFFER => write.buffer_info(&buffers),
        Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER => write.texel_buffer_view(&texels),
        Type::ACCELERATION_STRUCTURE_KHR => write.descriptor_count(1).push_next(&mut structures),
        _ => write.image_info(&images),
    };
    // SAFETY: the set is not bound yet, and its layout has this element and type. `slots::assign` matched the object to
    // the type and gave an image its usage.
    unsafe { session.device().update_descriptor_sets(&[write], &[]) };
}
