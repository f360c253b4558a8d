//! Entry points, and the variables and constants through which a host reaches them.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::annotations::Annotations;
use super::types::{TypeIndex, TypeKind, Types};
use crate::spirv::assemble::NumberType;
use crate::spirv::disassemble::number;
use crate::spirv::{EntryPoint, Function, Instruction, Module, Section};

/// An entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage {
    /// The name by which the host selects it.
    pub name: String,
    /// `None` for a stage that this crate does not know.
    pub model: Option<ExecutionModel>,
    /// With each specialization constant at its default.
    pub workgroup_size: Option<[u32; 3]>,
    /// For each axis of that size, the id of the specialization constant that replaces it.
    pub workgroup_size_ids: [Option<u32>; 3],
    /// The inputs that have locations, in that order.
    pub inputs: Vec<Varying>,
    /// The outputs that have locations, in that order.
    pub outputs: Vec<Varying>,
    /// The parameters of an OpenCL kernel.
    pub parameters: Vec<Parameter>,
}

impl Stage {
    /// The size of a workgroup, given the id and the bytes of each constant that the host sets.
    pub(crate) fn specialized_size(&self, constants: &[(u32, Vec<u8>)]) -> [u32; 3] {
        let given = |axis: usize| {
            let (_, bytes) = constants.iter().find(|(id, _)| Some(*id) == self.workgroup_size_ids[axis])?;
            Some(u32::from_le_bytes(*bytes.first_chunk()?))
        };
        std::array::from_fn(|axis| given(axis).unwrap_or(self.workgroup_size.map_or(1, |size| size[axis])))
    }
}

/// An input or an output of a stage.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Varying {
    /// The name and the type.
    pub variable: Variable,
    /// The first location that it takes.
    pub location: u32,
    /// The first of that location's four components that it takes.
    pub component: u32,
    /// For a fragment shader's output, which of the two sources of blending it is.
    pub index: u32,
    /// Whether it is not interpolated.
    pub is_flat: bool,
}

/// A parameter of an OpenCL kernel.
pub type Parameter = Variable;

/// A name and a type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Empty without a debug name.
    pub name: String,
    /// The type of the value.
    pub ty: TypeIndex,
}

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

/// A constant that the host may set when it makes a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// The name and the type.
    pub variable: Variable,
    /// The `constantID`.
    pub id: u32,
    /// The value if the host gives none, as the disassembler writes it.
    pub default: String,
}

#[derive(Clone, Copy)]
struct WorkgroupSize {
    default: [u32; 3],
    ids: [Option<u32>; 3],
}

/// A global `OpVariable`.
struct Global {
    id: u32,
    class: StorageClass,
    /// The id of the type that it holds.
    pointee: u32,
    variable: Variable,
}

pub(super) struct Reader<'a> {
    module: &'a Module,
    annotations: &'a Annotations<'a>,
    types: &'a Types,
}

impl<'a> Reader<'a> {
    pub fn new(module: &'a Module, annotations: &'a Annotations<'a>, types: &'a Types) -> Self {
        Self { module, annotations, types }
    }

    pub fn stages(&self) -> Vec<Stage> {
        let functions: FxHashMap<u32, Function<'_>> =
            self.module.functions().map(|function| (function.id(), function)).collect();
        let sizes = self.workgroup_sizes();
        let overriding_size = self.module.section(Section::Globals).find_map(|global| self.built_in_size(global));
        let stage = |entry: EntryPoint<'_>| {
            let parameters = functions.get(&entry.function).into_iter().flat_map(Function::parameters);
            use ExecutionModel::{GLCompute, MeshEXT, TaskEXT};
            let has_workgroups = matches!(entry.model, Some(GLCompute | MeshEXT | TaskEXT));
            let overriding_size = if has_workgroups { overriding_size } else { None };
            let size = overriding_size.or(sizes.get(&entry.function).copied());
            Stage {
                workgroup_size: size.map(|size| size.default),
                workgroup_size_ids: size.map_or([None; 3], |size| size.ids),
                inputs: self.varyings(entry.interface, StorageClass::Input),
                outputs: self.varyings(entry.interface, StorageClass::Output),
                parameters: parameters
                    .filter_map(|parameter| self.variable(parameter.result()?, parameter.result_type()?))
                    .collect(),
                name: entry.name,
                model: entry.model,
            }
        };
        self.module.entry_points().map(stage).collect()
    }

    pub fn resources(&self) -> Vec<Resource> {
        let mut resources: Vec<Resource> = self.globals().filter_map(|global| self.resource(global)).collect();
        resources.sort_by_key(|resource| (resource.set, resource.binding));
        resources
    }

    /// Before SPIR-V 1.4 an entry point does not list such variables, so only a module's sole one gets them all.
    pub fn workgroup_bytes(&self) -> Vec<(String, u64)> {
        let variables: Vec<_> = self.globals().filter(|global| global.class == StorageClass::Workgroup).collect();
        let is_sole = self.module.entry_points().nth(1).is_none();
        let total = |entry: EntryPoint<'_>| {
            let used = variables.iter().filter(|global| is_sole || entry.interface.contains(&global.id));
            let sizes = used.map(|global| self.types.get(global.variable.ty).size);
            (entry.name.clone(), sizes.fold(0, u64::saturating_add))
        };
        self.module.entry_points().map(total).collect()
    }

    pub fn viewed_bindings(&self) -> Vec<(u32, u32)> {
        let number = |id, decoration| self.annotations.get((id, None), decoration).unwrap_or(0);
        let views = self.globals().filter(|global| global.variable.name == crate::spirv::VIEW_NAME);
        views.map(|view| (number(view.id, Decoration::DescriptorSet), number(view.id, Decoration::Binding))).collect()
    }

    /// Whether a global variable is a resource that the shader may write.
    pub fn is_writable(&self, id: u32) -> bool {
        let resource = self.annotations.definition(id).and_then(|definition| self.resource(self.global(definition)?));
        resource.is_some_and(|resource| !resource.is_read_only)
    }

    pub fn push_constants(&self) -> Vec<Variable> {
        self.globals()
            .filter(|global| global.class == StorageClass::PushConstant)
            .map(|global| global.variable)
            .collect()
    }

    pub fn specialization_constants(&self) -> Vec<SpecializationConstant> {
        let constant = |global: Instruction<'_>| {
            let id = self.annotations.get((global.result()?, None), Decoration::SpecId)?;
            let variable = self.variable(global.result()?, global.result_type()?)?;
            let default = match (global.op()?, &self.types.get(variable.ty).kind) {
                (Op::SpecConstantTrue, _) => "true".into(),
                (Op::SpecConstantFalse, _) => "false".into(),
                (_, &TypeKind::Scalar { kind: super::ScalarKind::Float, bits }) => {
                    number(NumberType::Float { bits }, &global.operands()[2..])?
                }
                (_, &TypeKind::Scalar { kind, bits }) => number(
                    NumberType::Integer { bits, signed: kind == super::ScalarKind::Signed },
                    &global.operands()[2..],
                )?,
                _ => return None,
            };
            Some(SpecializationConstant { variable, id, default })
        };
        let mut constants: Vec<_> = self.module.section(Section::Globals).filter_map(constant).collect();
        constants.sort_by_key(|constant| constant.id);
        constants
    }

    fn workgroup_sizes(&self) -> FxHashMap<u32, WorkgroupSize> {
        let size = |mode: Instruction<'_>| {
            let &[function, kind, x, y, z] = mode.operands() else { return None };
            match ExecutionMode::from_u32(kind)? {
                ExecutionMode::LocalSize => Some((function, WorkgroupSize { default: [x, y, z], ids: [None; 3] })),
                ExecutionMode::LocalSizeId => Some((function, self.size_from([x, y, z])?)),
                _ => None,
            }
        };
        self.module.section(Section::ExecutionModes).filter_map(size).collect()
    }

    fn built_in_size(&self, global: Instruction<'_>) -> Option<WorkgroupSize> {
        let &[_, id, x, y, z] = global.operands() else { return None };
        let is_size = global.op()?.is_constant()
            && self.annotations.get((id, None), Decoration::BuiltIn)? == BuiltIn::WorkgroupSize as u32;
        if is_size { self.size_from([x, y, z]) } else { None }
    }

    fn size_from(&self, constants: [u32; 3]) -> Option<WorkgroupSize> {
        let [x, y, z] = constants.map(|id| self.annotations.integer(id));
        let ids = constants.map(|id| self.annotations.get((id, None), Decoration::SpecId));
        Some(WorkgroupSize { default: [x?, y?, z?], ids })
    }

    fn variable(&self, id: u32, ty: u32) -> Option<Variable> {
        Some(Variable { name: self.annotations.name((id, None)), ty: self.types.index(ty)? })
    }

    fn globals(&self) -> impl Iterator<Item = Global> {
        self.module.section(Section::Globals).filter_map(|definition| self.global(definition))
    }

    fn global(&self, definition: Instruction<'_>) -> Option<Global> {
        let (true, &[pointer, id, class, ..]) = (definition.is(Op::Variable), definition.operands()) else {
            return None;
        };
        let pointee = *self.annotations.definition(pointer)?.operands().get(2)?;
        Some(Global { id, class: StorageClass::from_u32(class)?, pointee, variable: self.variable(id, pointee)? })
    }

    fn varyings(&self, interface: &[u32], class: StorageClass) -> Vec<Varying> {
        let varying = |&id: &u32| {
            let global = self.global(self.annotations.definition(id)?).filter(|global| global.class == class)?;
            let first_member = || self.annotations.get((global.pointee, Some(0)), Decoration::Location);
            let location = self.annotations.get((id, None), Decoration::Location).or_else(first_member)?;
            Some(Varying {
                variable: global.variable,
                location,
                component: self.annotations.get((id, None), Decoration::Component).unwrap_or(0),
                index: self.annotations.get((id, None), Decoration::Index).unwrap_or(0),
                is_flat: self.annotations.has((id, None), Decoration::Flat),
            })
        };
        let mut varyings: Vec<Varying> = interface.iter().filter_map(varying).collect();
        varyings.sort_by_key(|varying| (varying.location, varying.index, varying.component));
        varyings
    }

    fn resource(&self, Global { id, class, mut pointee, mut variable }: Global) -> Option<Resource> {
        let binding = self.annotations.get((id, None), Decoration::Binding)?;
        if variable.name == crate::spirv::VIEW_NAME {
            return None;
        }
        let mut count = Some(1_u32);
        while let TypeKind::Array { element, length, .. } = self.types.get(variable.ty).kind {
            count = count.zip(length).map(|(outer, inner)| outer.saturating_mul(inner));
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
        Some(Resource { variable, set, binding, descriptor_type, count, is_read_only })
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
