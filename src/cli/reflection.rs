//! Shows a module's interface, as JSON or as tables.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::report::escape_controls;
use crate::spirv::reflect::{
    Member, Reflection, Resource, SpecializationConstant, Stage, TypeIndex, TypeKind, Variable, Varying,
};
use crate::spirv::{ExecutionModel, Module};

/// Changes only when a field is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

pub fn json(module: &Module) -> String {
    let reflection = &module.reflect();
    let variable = |variable: &Variable| json!({ "name": variable.name, "type": variable.ty.0, "type_name": reflection[variable.ty].name });
    let varying = |varying: &Varying| {
        joined(variable(&varying.variable), json!({ "location": varying.location, "flat": varying.is_flat }))
    };
    let stage = |stage: &Stage| {
        json!({
            "name": stage.name,
            "stage": stage_name(stage.model),
            "workgroup_size": stage.workgroup_size,
            "inputs": stage.inputs.iter().map(varying).collect::<Value>(),
            "outputs": stage.outputs.iter().map(varying).collect::<Value>(),
            "parameters": stage.parameters.iter().map(variable).collect::<Value>(),
        })
    };
    let resource = |resource: &Resource| {
        let Resource { set, binding, count, is_read_only, descriptor_type, .. } = resource;
        let place = json!({ "set": set, "binding": binding, "descriptor_type": descriptor_type.name(), "count": count, "read_only": is_read_only });
        joined(variable(&resource.variable), place)
    };
    let constant = |constant: &SpecializationConstant| {
        let default = serde_json::from_str(&constant.default).unwrap_or_else(|_| json!(constant.default));
        joined(variable(&constant.variable), json!({ "id": constant.id, "default": default }))
    };
    let document = json!({
        "version": FORMAT_VERSION,
        "spirv_version": module.version.to_string(),
        "entry_points": reflection.entry_points.iter().map(stage).collect::<Value>(),
        "resources": reflection.resources.iter().map(resource).collect::<Value>(),
        "push_constants": reflection.push_constants.iter().map(variable).collect::<Value>(),
        "specialization_constants": reflection.specialization_constants.iter().map(constant).collect::<Value>(),
        "types": interface_types(reflection).into_iter().map(|index| (index.0.to_string(), type_json(reflection, index))).collect::<Value>(),
        "capabilities": capability_names(reflection),
        "extensions": reflection.extensions,
        "device_features": reflection.device_features,
        "device_extensions": reflection.device_extensions,
    });
    format!("{document:#}\n")
}

pub fn tables(module: &Module) -> String {
    let reflection = &module.reflect();
    let named = |variable: &Variable| vec![variable.name.clone(), reflection[variable.ty].name.clone()];
    let mut text = format!("SPIR-V {}\n", module.version);
    for stage in &reflection.entry_points {
        let size = stage.workgroup_size.map(|[x, y, z]| format!(", workgroup {x} x {y} x {z}")).unwrap_or_default();
        text += &format!("\nEntry point '{}': {}{size}\n", escape_controls(&stage.name), stage_name(stage.model));
        let varying = |varying: &Varying| [vec![varying.location.to_string()], named(&varying.variable)].concat();
        text += &table("", "input location|name|type", stage.inputs.iter().map(varying));
        text += &table("", "output location|name|type", stage.outputs.iter().map(varying));
        text += &table("", "parameter|type", stage.parameters.iter().map(named));
    }
    let resource = |resource: &Resource| {
        let count = resource.count.map_or("any".into(), |count| count.to_string());
        let access = if resource.is_read_only { "read" } else { "read, write" };
        let place = vec![
            resource.set.to_string(),
            resource.binding.to_string(),
            resource.descriptor_type.name().into(),
            count,
            access.into(),
        ];
        [place, named(&resource.variable)].concat()
    };
    text += &table(
        "\nResources\n",
        "set|binding|descriptor type|count|access|name|type",
        reflection.resources.iter().map(resource),
    );
    text += &table("\nPush constants\n", "name|type", reflection.push_constants.iter().map(named));
    let constant = |constant: &SpecializationConstant| {
        [vec![constant.id.to_string()], named(&constant.variable), vec![constant.default.clone()]].concat()
    };
    text += &table(
        "\nSpecialization constants\n",
        "id|name|type|default",
        reflection.specialization_constants.iter().map(constant),
    );
    for ty in interface_types(reflection).into_iter().map(|index| &reflection[index]) {
        if let TypeKind::Struct { members } = &ty.kind {
            let title = format!("\n{}: {} bytes\n", escape_controls(&ty.name), ty.size);
            text +=
                &table(&title, "offset|stride|name|type", members.iter().map(|member| member_row(reflection, member)));
        }
    }
    let needs = [
        ("capabilities", capability_names(reflection).join(", ")),
        ("extensions", reflection.extensions.join(", ")),
        ("device features", reflection.device_features.join(", ")),
        ("device extensions", reflection.device_extensions.join(", ")),
    ];
    let needs = needs.into_iter().filter(|(_, names)| !names.is_empty()).map(|(kind, names)| vec![kind.into(), names]);
    text + &table("\nRequirements\n", "", needs)
}

fn member_row(reflection: &Reflection, member: &Member) -> Vec<String> {
    let ty = &reflection[member.ty];
    let stride = if let TypeKind::Array { stride, .. } = ty.kind { stride } else { member.matrix_stride };
    let number = |number: Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
    vec![number(member.offset), number(stride), member.name.clone(), ty.name.clone()]
}

/// Nothing if there are no rows. `headings` are separated by bars.
fn table(title: &str, headings: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut rows: Vec<Vec<String>> = rows.map(|row| row.iter().map(|cell| escape_controls(cell)).collect()).collect();
    let Some(columns) = rows.first().map(Vec::len) else { return String::new() };
    if !headings.is_empty() {
        rows.insert(0, headings.split('|').map(String::from).collect());
    }
    const WIDEST: usize = 80;
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST);
    let widths: Vec<usize> = (0..columns).map(width).collect();
    let line =
        |row: &Vec<String>| row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}")).collect::<String>();
    rows.iter().fold(title.to_owned(), |text, row| text + line(row).trim_end() + "\n")
}

/// The types that the interface mentions, with their parts.
fn interface_types(reflection: &Reflection) -> BTreeSet<TypeIndex> {
    let stages = reflection.entry_points.iter();
    let variables =
        (stages.clone().flat_map(|stage| stage.inputs.iter().chain(&stage.outputs)).map(|varying| &varying.variable))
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

fn type_json(reflection: &Reflection, index: TypeIndex) -> Value {
    let member = |member: &Member| json!({ "name": member.name, "type": member.ty.0, "offset": member.offset, "matrix_stride": member.matrix_stride, "row_major": member.is_row_major });
    let ty = &reflection[index];
    let details = match &ty.kind {
        TypeKind::Scalar { kind, bits } => json!({ "kind": format!("{kind:?}").to_lowercase(), "bits": bits }),
        TypeKind::Vector { element, length } => json!({ "kind": "vector", "element": element.0, "length": length }),
        TypeKind::Matrix { column, columns } => json!({ "kind": "matrix", "element": column.0, "length": columns }),
        TypeKind::Array { element, length, stride } => {
            json!({ "kind": "array", "element": element.0, "length": length, "stride": stride })
        }
        TypeKind::Struct { members } => {
            json!({ "kind": "struct", "members": members.iter().map(member).collect::<Value>() })
        }
        TypeKind::Pointer { class, pointee } => {
            json!({ "kind": "pointer", "element": pointee.map(|pointee| pointee.0), "storage_class": class.map(|class| format!("{class:?}")) })
        }
        TypeKind::Image { dimension, format, arrayed, multisampled, .. } => {
            json!({ "kind": "image", "dimension": dimension, "format": format, "arrayed": arrayed, "multisampled": multisampled })
        }
        TypeKind::SampledImage { image } => json!({ "kind": "sampled_image", "element": image.0 }),
        TypeKind::Sampler => json!({ "kind": "sampler" }),
        TypeKind::AccelerationStructure | TypeKind::Other => json!({ "kind": "opaque" }),
    };
    joined(json!({ "name": ty.name, "size": ty.size }), details)
}

/// The fields of two objects.
fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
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
