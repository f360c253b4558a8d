//! What a kernel takes at each dispatch, and whether a dispatch gives it that.

use std::collections::BTreeMap;

use super::{DeviceError, Result, Shader};
use crate::spirv::ExecutionModel;
use crate::spirv::reflect::{DescriptorType, Reflection, Resource};

/// A set and a binding.
pub type Place = (u32, u32);

/// Only what the entry point's own code uses.
pub struct Signature {
    pub slots: BTreeMap<Place, Slot>,
    /// The bytes of push constants.
    pub push_size: usize,
    pub workgroup_size: [u32; 3],
}

/// A buffer, or an array of them.
pub struct Slot {
    name: String,
    /// The bytes before any runtime array.
    least_size: u64,
    pub count: u32,
    pub is_uniform: bool,
    /// Whether it is also reached as whole words.
    pub is_viewed: bool,
}

impl Signature {
    pub fn of(shader: Shader<'_>, reflection: &Reflection) -> Result<Self> {
        let stage = shader.stage(reflection)?;
        if stage.model != Some(ExecutionModel::GLCompute) {
            return Err(DeviceError::Mismatch(format!("'{}' is not a compute shader for Vulkan", stage.name)));
        }
        let mut reaches = reflection.entry_points.iter().zip(shader.module.reach());
        let (_, reach) = reaches.find(|(other, _)| other.name == stage.name).expect("the stage is among them");
        let mut slots = BTreeMap::<Place, Slot>::new();
        for resource in reach.resources.iter().map(|&position| &reflection.resources[position]) {
            // Variables may share a binding.
            let (place, mut slot) = ((resource.set, resource.binding), Slot::of(resource, reflection)?);
            if let Some(other) = slots.get(&place) {
                (slot.least_size, slot.count) = (slot.least_size.max(other.least_size), slot.count.max(other.count));
            }
            slots.insert(place, slot);
        }
        let blocks =
            reach.push_constants.iter().map(|&position| reflection[reflection.push_constants[position].ty].size);
        let push_size = blocks.max().unwrap_or(0).try_into().unwrap_or(usize::MAX);
        Ok(Self { slots, push_size, workgroup_size: stage.workgroup_size.unwrap_or([1; 3]) })
    }

    /// The buffers that the slots take, in their order. Several at one place make an array.
    pub fn arrange<T: Copy>(&self, given: &[(Place, T)], length: impl Fn(T) -> usize) -> Result<Vec<(Place, T)>> {
        let mut arranged = Vec::new();
        for (&place, slot) in &self.slots {
            let buffers: Vec<_> = given.iter().copied().filter(|(other, _)| *other == place).collect();
            let shortest = buffers.iter().map(|&(_, buffer)| length(buffer) as u64).min().unwrap_or(0);
            let problem = if buffers.len() != slot.count as usize {
                let noun = if slot.count == 1 { "buffer" } else { "buffers" };
                format!("needs {} {noun}, and has {}", slot.count, buffers.len())
            } else if shortest < slot.least_size {
                format!("needs {} bytes, and has {shortest}", slot.least_size)
            } else {
                arranged.extend(buffers);
                continue;
            };
            return Err(DeviceError::Mismatch(format!("{} {problem}", describe(&slot.name, place))));
        }
        Ok(arranged)
    }

    /// The bytes that the kernel reads, as whole words. The host's struct may end in more padding.
    pub fn push_constants(&self, given: &[u8]) -> Result<Vec<u8>> {
        let Some(read) = given.get(..self.push_size) else {
            let message = format!("the push constants need {} bytes, and have {}", self.push_size, given.len());
            return Err(DeviceError::Mismatch(message));
        };
        let mut bytes = read.to_vec();
        bytes.resize(read.len().next_multiple_of(4), 0);
        Ok(bytes)
    }
}

impl Slot {
    fn of(resource: &Resource, reflection: &Reflection) -> Result<Self> {
        let (name, place) = (resource.variable.name.clone(), (resource.set, resource.binding));
        let refuse = |problem: &str| Err(DeviceError::Unsupported(format!("{} {problem}", describe(&name, place))));
        let is_uniform = match resource.descriptor_type {
            DescriptorType::UniformBuffer => true,
            DescriptorType::StorageBuffer => false,
            other => return refuse(&format!("is a {}, and a kernel here takes only buffers", other.name())),
        };
        let Some(count @ 1..) = resource.count else {
            return refuse("has no count; declare one, or make it a specialization constant");
        };
        let (least_size, is_viewed) =
            (reflection[resource.variable.ty].size, reflection.viewed_bindings.contains(&place));
        Ok(Self { name, least_size, count, is_uniform, is_viewed })
    }
}

fn describe(name: &str, (set, binding): Place) -> String {
    format!("'{name}' at set {set}, binding {binding}")
}
