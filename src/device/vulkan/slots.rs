//! Matches the inputs to the descriptors that the shaders' reflection asks for.

use std::collections::BTreeMap;

use ash::vk;

use super::shape::Shape;
use super::stages::Stage;
use crate::device::{DeviceError, Inputs, Resource, Result};
use crate::spirv::reflect::{self, DescriptorType, Reflection, TypeKind};

/// For each set and binding: the type, and the positions of its inputs. The acceleration structures count on from the
/// resources.
pub type Slots = BTreeMap<(u32, u32), (vk::DescriptorType, Vec<usize>)>;

/// How the shaders use a resource, if it is an image.
#[derive(Clone, Copy, Default)]
pub struct ImageUse {
    pub shape: Option<Shape>,
    pub usage: vk::ImageUsageFlags,
    /// Not empty for a texel buffer.
    pub buffer_usage: vk::BufferUsageFlags,
    /// Its place among the input attachments.
    pub attachment: Option<u32>,
}

/// The slots, and the use of each resource.
pub fn assign(stages: &[Stage], inputs: &Inputs) -> Result<(Slots, Vec<ImageUse>)> {
    let (mut slots, mut uses) = (Slots::new(), vec![ImageUse::default(); inputs.resources.len()]);
    for Stage { reflection, .. } in stages {
        for wanted in &reflection.resources {
            let (name, set, binding) = (&wanted.variable.name, wanted.set, wanted.binding);
            let mismatch =
                |problem| DeviceError::Mismatch(format!("'{name}' at set {set}, binding {binding} {problem}"));
            let slot = fill(wanted, reflection, inputs, &mut uses).map_err(mismatch)?;
            slots.insert((set, binding), slot);
        }
    }
    Ok((slots, uses))
}

/// An error continues a sentence about the variable.
fn fill(
    wanted: &reflect::Resource,
    reflection: &Reflection,
    inputs: &Inputs,
    uses: &mut [ImageUse],
) -> std::result::Result<(vk::DescriptorType, Vec<usize>), String> {
    let (place, first_structure) = ((wanted.set, wanted.binding), inputs.resources.len());
    let is_structure = wanted.descriptor_type == DescriptorType::AccelerationStructure;
    let given: Vec<usize> = if is_structure {
        (first_structure..).zip(&inputs.structures).filter(|(_, given)| given.0 == place).map(|(at, _)| at).collect()
    } else {
        (0..first_structure).filter(|&position| inputs.resources[position].0 == Some(place)).collect()
    };
    let count = wanted.count.unwrap_or(1) as usize;
    if given.len() < count {
        return Err(format!("needs {count} of type {}, and has {}", wanted.descriptor_type.name(), given.len()));
    }
    if is_structure {
        return Ok((vk::DescriptorType::ACCELERATION_STRUCTURE_KHR, given));
    }
    let mut kind = vk::DescriptorType::default();
    for (element, &position) in (0..).zip(&given) {
        kind = descriptor_type(wanted, reflection, &inputs.resources[position].1, &mut uses[position])?;
        if kind == vk::DescriptorType::INPUT_ATTACHMENT {
            uses[position].attachment = wanted.input_attachment_index.map(|first| first.saturating_add(element));
        }
    }
    Ok((kind, given))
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
        (DescriptorType::InputAttachment, Resource::Image(..)) => vk::DescriptorType::INPUT_ATTACHMENT,
        (DescriptorType::UniformTexelBuffer, Resource::Image(..)) => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        (DescriptorType::StorageTexelBuffer, Resource::Image(..)) => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
        (kind, _) => return Err(format!("is a {} of type '{}', which is not what it is given", kind.name(), ty.name)),
    };
    match (kind, given) {
        (vk::DescriptorType::UNIFORM_TEXEL_BUFFER, _) => {
            used.buffer_usage |= vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER
        }
        (vk::DescriptorType::STORAGE_TEXEL_BUFFER, _) => {
            used.buffer_usage |= vk::BufferUsageFlags::STORAGE_TEXEL_BUFFER
        }
        (_, Resource::Image(image, _)) => {
            used.shape = Some(Shape::of(&ty.kind, image)?);
            used.usage |= match kind {
                vk::DescriptorType::STORAGE_IMAGE => vk::ImageUsageFlags::STORAGE,
                vk::DescriptorType::INPUT_ATTACHMENT => vk::ImageUsageFlags::INPUT_ATTACHMENT,
                _ => vk::ImageUsageFlags::SAMPLED,
            };
        }
        _ => {}
    }
    Ok(kind)
}
