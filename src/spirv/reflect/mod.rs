//! What a host must know to use a module: its stages, resources and requirements.

mod annotations;
mod constants;
mod interface;
mod matrices;
mod reach;
mod requirements;
mod resources;
mod stages;
mod types;
pub(crate) mod usage;

pub(crate) use annotations::Annotations;
pub use interface::{SpecializationConstant, Variable};
pub(crate) use matrices::CooperativeMatrix;
pub(crate) use reach::Reach;
pub use resources::{DescriptorType, Resource};
pub use stages::{Mode, Parameter, Stage, Varying};
pub use types::{Member, ScalarKind, Type, TypeIndex, TypeKind};

use super::{Capability, Module};

/// The interface of a module.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reflection {
    /// In the module's order.
    pub entry_points: Vec<Stage>,
    /// The descriptors, by set and binding.
    pub resources: Vec<Resource>,
    /// The push constant blocks.
    pub push_constants: Vec<Variable>,
    /// By id.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// What a [`TypeIndex`] refers to. A type comes after its parts, though not always after what it points to.
    pub types: Vec<Type>,
    /// The SPIR-V capabilities.
    pub capabilities: Vec<Capability>,
    /// The SPIR-V extensions.
    pub extensions: Vec<String>,
    /// The Vulkan features, or the OpenCL extensions and features, that the device must have enabled.
    pub device_features: Vec<&'static str>,
    /// The Vulkan device extensions that a Vulkan 1.2 device must have enabled.
    pub device_extensions: Vec<&'static str>,
    /// The properties that a Vulkan device must report: members that are true, and bits of its subgroup operations.
    pub device_properties: Vec<&'static str>,
    pub(crate) cooperative_matrices: Vec<CooperativeMatrix>,
    /// The sets and bindings of the buffers that are also reached as whole words.
    pub(crate) viewed_bindings: Vec<(u32, u32)>,
}

impl std::ops::Index<TypeIndex> for Reflection {
    type Output = Type;

    fn index(&self, index: TypeIndex) -> &Type {
        &self.types[index.0]
    }
}

impl Module {
    /// Describes the interface. What a damaged module leaves unclear is left out.
    pub fn reflect(&self) -> Reflection {
        self.reflect_specialized(&[])
    }

    /// The same, with lengths, counts and workgroup sizes as they are once the host has set some specialization
    /// constants. Each is an id, and the little-endian bytes of a value.
    pub fn reflect_specialized(&self, constants: &[(u32, Vec<u8>)]) -> Reflection {
        let annotations = Annotations::specialized(self, constants);
        let types = types::Types::new(self, &annotations);
        let reader = interface::Reader { module: self, annotations: &annotations, types: &types };
        let (capabilities, extensions): (Vec<_>, Vec<_>) = (self.capabilities().collect(), self.extensions().collect());
        let needs = requirements::find(self, &annotations, &types, &reader);
        Reflection {
            entry_points: reader.stages(),
            resources: reader.resources(),
            push_constants: reader.push_constants(),
            specialization_constants: reader.specialization_constants(),
            device_features: needs.features.into_iter().collect(),
            device_extensions: needs.extensions.into_iter().collect(),
            device_properties: needs.properties.into_iter().collect(),
            cooperative_matrices: reader.cooperative_matrices(),
            viewed_bindings: reader.viewed_bindings(),
            capabilities,
            extensions,
            types: types.list,
        }
    }
}
