//! A module's interface as JSON. The types here are the format.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::{capability_names, interface_types, memory_name, stage_name};
use crate::spirv::Module;
use crate::spirv::reflect::{self, Reflection, TypeKind};

/// Changes only when a field is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// A key of [`Document::types`].
type TypeKey = usize;

pub fn json(module: &Module) -> String {
    let reflection = &module.reflect();
    let types = interface_types(reflection).into_iter().map(|index| (index.0, Type::new(&reflection[index])));
    let document = Document {
        version: FORMAT_VERSION,
        spirv_version: module.version.to_string(),
        entry_points: each(reflection, &reflection.entry_points, EntryPoint::new),
        resources: each(reflection, &reflection.resources, Resource::new),
        push_constants: each(reflection, &reflection.push_constants, Variable::new),
        specialization_constants: each(reflection, &reflection.specialization_constants, Constant::new),
        types: types.collect(),
        capabilities: capability_names(reflection),
        extensions: &reflection.extensions,
        device_features: &reflection.device_features,
        device_extensions: &reflection.device_extensions,
        device_properties: &reflection.device_properties,
    };
    serde_json::to_string_pretty(&document).expect("every key is a string or a number") + "\n"
}

fn each<'a, Item, Shown>(
    reflection: &'a Reflection,
    items: &'a [Item],
    show: fn(&'a Reflection, &'a Item) -> Shown,
) -> Vec<Shown> {
    items.iter().map(|item| show(reflection, item)).collect()
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    spirv_version: String,
    entry_points: Vec<EntryPoint<'a>>,
    resources: Vec<Resource<'a>>,
    push_constants: Vec<Variable<'a>>,
    specialization_constants: Vec<Constant<'a>>,
    types: BTreeMap<TypeKey, Type<'a>>,
    capabilities: Vec<String>,
    extensions: &'a [String],
    device_features: &'a [&'a str],
    device_extensions: &'a [&'a str],
    device_properties: &'a [&'a str],
}

#[derive(Serialize)]
struct EntryPoint<'a> {
    name: &'a str,
    stage: String,
    workgroup_size: Option<[u32; 3]>,
    workgroup_size_ids: [Option<u32>; 3],
    inputs: Vec<Varying<'a>>,
    outputs: Vec<Varying<'a>>,
    parameters: Vec<Variable<'a>>,
    modes: Vec<Mode<'a>>,
    memory: Vec<Memory<'a>>,
    invariant_position: bool,
}

#[derive(Serialize)]
struct Mode<'a> {
    name: String,
    operands: &'a [u32],
}

#[derive(Serialize)]
struct Memory<'a> {
    #[serde(flatten)]
    variable: Variable<'a>,
    kind: &'static str,
}

impl<'a> EntryPoint<'a> {
    fn new(reflection: &'a Reflection, stage: &'a reflect::Stage) -> Self {
        let mode = |mode: &'a reflect::Mode| Mode { name: format!("{:?}", mode.kind), operands: &mode.operands };
        let memory = |(class, variable): &'a (_, _)| Memory {
            variable: Variable::new(reflection, variable),
            kind: memory_name(*class),
        };
        Self {
            name: &stage.name,
            stage: stage_name(stage.model),
            workgroup_size: stage.workgroup_size,
            workgroup_size_ids: stage.workgroup_size_ids,
            inputs: each(reflection, &stage.inputs, Varying::new),
            outputs: each(reflection, &stage.outputs, Varying::new),
            parameters: each(reflection, &stage.parameters, Variable::new),
            modes: stage.modes.iter().map(mode).collect(),
            memory: stage.memory.iter().map(memory).collect(),
            invariant_position: stage.has_invariant_position,
        }
    }
}

#[derive(Serialize)]
struct Variable<'a> {
    name: &'a str,
    r#type: TypeKey,
    type_name: &'a str,
}

impl<'a> Variable<'a> {
    fn new(reflection: &'a Reflection, variable: &'a reflect::Variable) -> Self {
        Self { name: &variable.name, r#type: variable.ty.0, type_name: &reflection[variable.ty].name }
    }
}

#[derive(Serialize)]
struct Varying<'a> {
    #[serde(flatten)]
    variable: Variable<'a>,
    location: u32,
    flat: bool,
    component: u32,
    index: u32,
    patch: bool,
    per_primitive: bool,
    per_vertex: bool,
    invariant: bool,
}

impl<'a> Varying<'a> {
    fn new(reflection: &'a Reflection, varying: &'a reflect::Varying) -> Self {
        Self {
            variable: Variable::new(reflection, &varying.variable),
            location: varying.location,
            flat: varying.is_flat,
            component: varying.component,
            index: varying.index,
            patch: varying.is_patch,
            per_primitive: varying.is_per_primitive,
            per_vertex: varying.is_per_vertex,
            invariant: varying.is_invariant,
        }
    }
}

#[derive(Serialize)]
struct Resource<'a> {
    #[serde(flatten)]
    variable: Variable<'a>,
    set: u32,
    binding: u32,
    descriptor_type: &'static str,
    count: Option<u32>,
    read_only: bool,
    count_ids: &'a [u32],
    input_attachment_index: Option<u32>,
}

impl<'a> Resource<'a> {
    fn new(reflection: &'a Reflection, resource: &'a reflect::Resource) -> Self {
        Self {
            variable: Variable::new(reflection, &resource.variable),
            set: resource.set,
            binding: resource.binding,
            descriptor_type: resource.descriptor_type.name(),
            count: resource.count,
            read_only: resource.is_read_only,
            count_ids: &resource.count_ids,
            input_attachment_index: resource.input_attachment_index,
        }
    }
}

#[derive(Serialize)]
struct Constant<'a> {
    #[serde(flatten)]
    variable: Variable<'a>,
    id: u32,
    /// A string if JSON has no such number.
    default: Value,
}

impl<'a> Constant<'a> {
    fn new(reflection: &'a Reflection, constant: &'a reflect::SpecializationConstant) -> Self {
        let default = constant.default.parse().unwrap_or_else(|_| constant.default.as_str().into());
        Self { variable: Variable::new(reflection, &constant.variable), id: constant.id, default }
    }
}

#[derive(Serialize)]
struct Type<'a> {
    name: &'a str,
    size: u64,
    #[serde(flatten)]
    kind: Kind<'a>,
}

impl<'a> Type<'a> {
    fn new(ty: &'a reflect::Type) -> Self {
        Self { name: &ty.name, size: ty.size, kind: Kind::new(ty) }
    }
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind<'a> {
    Bool { bits: u32 },
    Signed { bits: u32 },
    Unsigned { bits: u32 },
    Float { bits: u32 },
    Vector { element: TypeKey, length: u32 },
    Matrix { element: TypeKey, length: u32 },
    Array { element: TypeKey, length: Option<u32>, stride: Option<u32>, length_ids: &'a [u32] },
    Struct { members: Vec<Member<'a>> },
    Pointer { element: Option<TypeKey>, storage_class: Option<String> },
    Image { dimension: &'a str, format: &'a str, arrayed: bool, multisampled: bool },
    SampledImage { element: TypeKey },
    Sampler,
    Opaque,
}

impl<'a> Kind<'a> {
    fn new(ty: &'a reflect::Type) -> Self {
        match ty.kind {
            TypeKind::Scalar { kind, bits } => match kind {
                reflect::ScalarKind::Bool => Self::Bool { bits },
                reflect::ScalarKind::Signed => Self::Signed { bits },
                reflect::ScalarKind::Unsigned => Self::Unsigned { bits },
                reflect::ScalarKind::Float => Self::Float { bits },
            },
            TypeKind::Vector { element, length } => Self::Vector { element: element.0, length },
            TypeKind::Matrix { column, columns } => Self::Matrix { element: column.0, length: columns },
            TypeKind::Array { element, length, stride } => {
                Self::Array { element: element.0, length, stride, length_ids: &ty.length_ids }
            }
            TypeKind::Struct { ref members } => Self::Struct { members: members.iter().map(Member::new).collect() },
            TypeKind::Pointer { class, pointee } => Self::Pointer {
                element: pointee.map(|pointee| pointee.0),
                storage_class: class.map(|class| format!("{class:?}")),
            },
            TypeKind::Image { ref dimension, ref format, arrayed, multisampled, .. } => {
                Self::Image { dimension, format, arrayed, multisampled }
            }
            TypeKind::SampledImage { image } => Self::SampledImage { element: image.0 },
            TypeKind::Sampler => Self::Sampler,
            TypeKind::AccelerationStructure | TypeKind::Other => Self::Opaque,
        }
    }
}

#[derive(Serialize)]
struct Member<'a> {
    name: &'a str,
    r#type: TypeKey,
    offset: Option<u32>,
    matrix_stride: Option<u32>,
    row_major: bool,
    flat: bool,
}

impl<'a> Member<'a> {
    fn new(member: &'a reflect::Member) -> Self {
        let &reflect::Member { ty, offset, matrix_stride, is_row_major, is_flat, .. } = member;
        Self { name: &member.name, r#type: ty.0, offset, matrix_stride, row_major: is_row_major, flat: is_flat }
    }
}
