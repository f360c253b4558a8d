//! The descriptors that a host binds.

use rspirv::spirv::{Decoration, StorageClass};

use super::interface::{Global, Reader, Variable};
use super::types::TypeKind;

/// A descriptor, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// The name, and the type of one descriptor.
    pub variable: Variable,
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// The `VkDescriptorType`.
    pub descriptor_type: DescriptorType,
    /// How many descriptors there are; `None` if the host decides.
    pub count: Option<u32>,
    /// Whether the shader cannot write it.
    pub is_read_only: bool,
    /// The ids of the specialization constants that the count is computed from.
    pub count_ids: Vec<u32>,
    /// For a subpass input, the position of its first descriptor among the subpass's input attachments.
    pub input_attachment_index: Option<u32>,
}

/// A `VkDescriptorType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DescriptorType {
    /// A sampler alone.
    Sampler,
    /// An image with its sampler.
    CombinedImageSampler,
    /// An image that is read through a separate sampler, or fetched from.
    SampledImage,
    /// An image whose texels are loaded and stored.
    StorageImage,
    /// A buffer that is read as texels.
    UniformTexelBuffer,
    /// A buffer that is read and written as texels.
    StorageTexelBuffer,
    /// A block that is only read.
    UniformBuffer,
    /// A block that may be written.
    StorageBuffer,
    /// What an earlier subpass drew.
    InputAttachment,
    /// A scene that rays are traced through.
    AccelerationStructure,
}

impl DescriptorType {
    /// Vulkan's name, without `VK_DESCRIPTOR_TYPE_`, in lowercase.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sampler => "sampler",
            Self::CombinedImageSampler => "combined_image_sampler",
            Self::SampledImage => "sampled_image",
            Self::StorageImage => "storage_image",
            Self::UniformTexelBuffer => "uniform_texel_buffer",
            Self::StorageTexelBuffer => "storage_texel_buffer",
            Self::UniformBuffer => "uniform_buffer",
            Self::StorageBuffer => "storage_buffer",
            Self::InputAttachment => "input_attachment",
            Self::AccelerationStructure => "acceleration_structure_khr",
        }
    }
}

impl Reader<'_> {
    pub fn resources(&self) -> Vec<Resource> {
        let mut resources: Vec<Resource> = self.globals().filter_map(|global| self.resource(global)).collect();
        resources.sort_by_key(|resource| (resource.set, resource.binding));
        resources
    }

    pub fn viewed_bindings(&self) -> Vec<(u32, u32)> {
        let number = |id, decoration| self.annotations.get((id, None), decoration).unwrap_or(0);
        let views = self.globals().filter(|global| global.variable.name == crate::spirv::VIEW_NAME);
        views.map(|view| (number(view.id, Decoration::DescriptorSet), number(view.id, Decoration::Binding))).collect()
    }

    /// `None` for any id but that of a resource's variable.
    pub fn resource_of(&self, id: u32) -> Option<Resource> {
        self.resource(self.global(self.annotations.definition(id)?)?)
    }

    fn resource(&self, Global { id, class, mut pointee, mut variable }: Global) -> Option<Resource> {
        let binding = self.annotations.get((id, None), Decoration::Binding)?;
        if variable.name == crate::spirv::VIEW_NAME {
            return None;
        }
        let (mut count, mut count_ids) = (Some(1_u32), Vec::new());
        while let TypeKind::Array { element, length, .. } = self.types.get(variable.ty).kind {
            count = count.zip(length).map(|(outer, inner)| outer.saturating_mul(inner));
            count_ids.extend(&self.types.get(variable.ty).length_ids);
            (variable.ty, pointee) = (element, *self.annotations.definition(pointee)?.operands().get(1)?);
        }
        let kind = &self.types.get(variable.ty).kind;
        let descriptor_type = self.descriptor_type(kind, class, pointee)?;
        let is_protected = |subject| self.annotations.has(subject, Decoration::NonWritable);
        let is_storage = matches!(
            descriptor_type,
            DescriptorType::StorageBuffer | DescriptorType::StorageImage | DescriptorType::StorageTexelBuffer
        );
        let is_read_only = !is_storage
            || is_protected((id, None))
            || matches!(kind, TypeKind::Struct { members } if (0..members.len() as u32).all(|member| is_protected((pointee, Some(member)))));
        let set = self.annotations.get((id, None), Decoration::DescriptorSet).unwrap_or(0);
        let input_attachment_index = self.annotations.get((id, None), Decoration::InputAttachmentIndex);
        Some(Resource {
            variable,
            set,
            binding,
            descriptor_type,
            count,
            is_read_only,
            count_ids,
            input_attachment_index,
        })
    }

    fn descriptor_type(&self, kind: &TypeKind, class: StorageClass, ty: u32) -> Option<DescriptorType> {
        let is_buffer = |kind: &TypeKind| matches!(kind, TypeKind::Image { dimension, .. } if dimension == "Buffer");
        Some(match kind {
            _ if class == StorageClass::StorageBuffer || self.annotations.has((ty, None), Decoration::BufferBlock) => {
                DescriptorType::StorageBuffer
            }
            _ if class == StorageClass::Uniform => DescriptorType::UniformBuffer,
            TypeKind::Sampler => DescriptorType::Sampler,
            TypeKind::AccelerationStructure => DescriptorType::AccelerationStructure,
            TypeKind::SampledImage { image } if is_buffer(&self.types.get(*image).kind) => {
                DescriptorType::UniformTexelBuffer
            }
            TypeKind::SampledImage { .. } => DescriptorType::CombinedImageSampler,
            TypeKind::Image { dimension, .. } if dimension == "SubpassData" => DescriptorType::InputAttachment,
            TypeKind::Image { sampled: 2, .. } if is_buffer(kind) => DescriptorType::StorageTexelBuffer,
            TypeKind::Image { sampled: 2, .. } => DescriptorType::StorageImage,
            TypeKind::Image { .. } if is_buffer(kind) => DescriptorType::UniformTexelBuffer,
            TypeKind::Image { .. } => DescriptorType::SampledImage,
            _ => return None,
        })
    }
}
