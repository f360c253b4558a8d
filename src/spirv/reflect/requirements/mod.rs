//! What a device must offer for a module: for its capabilities, and for what it does with them.

mod atomics;
mod instructions;
mod layouts;
mod stages;
mod tables;

use std::collections::BTreeSet;

use rspirv::spirv::{Capability, Decoration, ExecutionMode, Op, StorageClass};

use super::annotations::Annotations;
use super::interface::Reader;
use super::types::{TypeKind, Types};
use crate::spirv::{Instruction, Module, Section, Version};

#[derive(Default)]
pub struct Requirements {
    pub features: BTreeSet<&'static str>,
    pub extensions: BTreeSet<&'static str>,
    pub properties: BTreeSet<&'static str>,
}

pub(super) fn find(module: &Module, annotations: &Annotations<'_>, types: &Types, reader: &Reader<'_>) -> Requirements {
    let mut finder = Finder { module, annotations, types, needs: Requirements::default() };
    if module.capabilities().any(|capability| capability == Capability::Kernel) {
        finder.needs.features.extend(module.capabilities().filter_map(tables::opencl_feature));
        return finder.needs;
    }
    let value_types = finder.value_types();
    finder.instructions(&value_types);
    finder.descriptor_indices(reader);
    finder.capabilities();
    finder.modes();
    module.all(Section::Globals, Op::Variable).for_each(|variable| finder.variable(variable));
    finder.layouts();
    finder.stages(reader, &value_types);
    finder.extensions();
    finder.needs
}

/// Applies Vulkan's rules.
struct Finder<'a> {
    module: &'a Module,
    annotations: &'a Annotations<'a>,
    types: &'a Types,
    needs: Requirements,
}

impl<'a> Finder<'a> {
    fn need(&mut self, feature: &'static str) {
        self.needs.features.insert(feature);
    }

    fn kind(&self, ty: u32) -> Option<&'a TypeKind> {
        Some(&self.types.get(self.types.index(ty)?).kind)
    }

    /// Follows the search of the instructions, which may already have found a feature that allows a capability.
    fn capabilities(&mut self) {
        for capability in self.module.capabilities() {
            self.needs.features.extend(tables::vulkan_feature(capability));
            self.needs.properties.extend(tables::subgroup_operation(capability));
            self.atomic_capability(capability);
            match capability {
                // A device that enables the extension for this must enable both.
                Capability::ShaderViewportIndexLayerEXT => {
                    self.needs.features.extend(["shaderOutputLayer", "shaderOutputViewportIndex"]);
                }
                Capability::VariablePointers => self.need("variablePointersStorageBuffer"),
                // A host builds its acceleration structures and its tables of shaders through addresses.
                Capability::RayQueryKHR | Capability::RayTracingKHR => {
                    self.needs.features.extend(["accelerationStructure", "bufferDeviceAddress"]);
                }
                Capability::RayTraversalPrimitiveCullingKHR
                    if self.module.capabilities().all(|other| other != Capability::RayQueryKHR) =>
                {
                    self.need("rayTraversalPrimitiveCulling");
                }
                // Only from SPIR-V 1.6 on are subgroups full without being asked.
                Capability::CooperativeMatrixKHR if self.module.version < Version::v1(6) => {
                    self.need("computeFullSubgroups");
                }
                _ => {}
            }
        }
    }

    fn modes(&mut self) {
        for instruction in self.module.section(Section::ExecutionModes) {
            let &[_, mode, ref operands @ ..] = instruction.operands() else { continue };
            let Some(mode) = ExecutionMode::from_u32(mode) else { continue };
            self.needs.features.extend(tables::feature_of_mode(mode));
            self.needs.properties.extend(operands.first().and_then(|&bits| tables::property_of_mode(mode, bits)));
        }
    }

    fn variable(&mut self, variable: Instruction<'_>) {
        let &[pointer, id, class, ref initializer @ ..] = variable.operands() else { return };
        if class == StorageClass::Workgroup as u32 && !initializer.is_empty() {
            self.need("shaderZeroInitializeWorkgroupMemory");
        }
        if self.annotations.get((id, None), Decoration::Index) == Some(1) {
            self.need("dualSrcBlend");
        }
        if self.is_storage_without_format(pointer) {
            if !self.annotations.has((id, None), Decoration::NonReadable) {
                self.need("shaderStorageImageReadWithoutFormat");
            }
            if !self.annotations.has((id, None), Decoration::NonWritable) {
                self.need("shaderStorageImageWriteWithoutFormat");
            }
        }
    }

    fn is_storage_without_format(&self, pointer: u32) -> bool {
        let Some(&TypeKind::Pointer { pointee: Some(pointee), .. }) = self.kind(pointer) else { return false };
        matches!(&self.types.get(self.types.innermost_element(pointee)).kind,
            TypeKind::Image { sampled: 2, format, dimension, .. } if format == "Unknown" && dimension != "SubpassData")
    }

    /// Follows the search for features, some of which only an extension has.
    fn extensions(&mut self) {
        let Requirements { features, extensions, .. } = &mut self.needs;
        extensions.extend(self.module.extensions().filter_map(|name| tables::vulkan_extension(&name)));
        let has_vulkan_1_3 = self.module.version >= Version::v1(6);
        for feature in features.iter() {
            extensions.extend(atomics::extension_of_feature(feature));
            match tables::extension_of_feature(feature) {
                Some((_, true)) if has_vulkan_1_3 => {}
                found => extensions.extend(found.map(|(name, _)| name)),
            }
        }
        for (extension, dependency) in tables::DEPENDENCIES {
            if extensions.contains(extension) {
                extensions.insert(dependency);
            }
        }
    }
}
