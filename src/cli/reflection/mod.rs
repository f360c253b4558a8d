//! Shows a module's interface, as JSON, as tables or as Zig.

mod json;
mod tables;
mod zig;

use std::collections::BTreeSet;

pub use self::json::json;
pub use self::tables::tables;
pub use self::zig::zig;
use crate::spirv::reflect::{Reflection, TypeIndex, TypeKind};
use crate::spirv::{ExecutionModel, StorageClass};

/// The types that the interface mentions, with their parts.
fn interface_types(reflection: &Reflection) -> BTreeSet<TypeIndex> {
    let stages = reflection.entry_points.iter();
    let variables =
        (stages.clone().flat_map(|stage| stage.inputs.iter().chain(&stage.outputs)).map(|varying| &varying.variable))
            .chain(stages.clone().flat_map(|stage| &stage.memory).map(|(_, variable)| variable))
            .chain(stages.flat_map(|stage| &stage.parameters))
            .chain(reflection.resources.iter().map(|resource| &resource.variable))
            .chain(reflection.specialization_constants.iter().map(|constant| &constant.variable))
            .chain(&reflection.push_constants);
    let mut pending: Vec<TypeIndex> = variables.map(|variable| variable.ty).collect();
    let mut found = BTreeSet::new();
    while let Some(index) = pending.pop() {
        match &reflection[index].kind {
            _ if !found.insert(index) => {}
            TypeKind::Struct { members } => pending.extend(members.iter().map(|member| member.ty)),
            TypeKind::Vector { element: part, .. }
            | TypeKind::Matrix { column: part, .. }
            | TypeKind::Array { element: part, .. }
            | TypeKind::Pointer { pointee: Some(part), .. }
            | TypeKind::SampledImage { image: part } => pending.push(*part),
            _ => {}
        }
    }
    found
}

fn capability_names(reflection: &Reflection) -> Vec<String> {
    reflection.capabilities.iter().map(|capability| format!("{capability:?}")).collect()
}

fn stage_name(model: Option<ExecutionModel>) -> String {
    match model {
        Some(ExecutionModel::GLCompute) => "compute".into(),
        Some(model) => format!("{model:?}").trim_end_matches(|letter: char| letter.is_ascii_uppercase()).to_lowercase(),
        None => "unknown".into(),
    }
}

/// For the classes in a stage's `memory`.
fn memory_name(class: StorageClass) -> &'static str {
    match class {
        StorageClass::TaskPayloadWorkgroupEXT => "task_payload",
        StorageClass::RayPayloadKHR => "ray_payload",
        StorageClass::IncomingRayPayloadKHR => "incoming_ray_payload",
        StorageClass::CallableDataKHR => "callable_data",
        StorageClass::IncomingCallableDataKHR => "incoming_callable_data",
        StorageClass::HitAttributeKHR => "hit_attribute",
        StorageClass::ShaderRecordBufferKHR => "shader_record",
        _ => "workgroup",
    }
}
