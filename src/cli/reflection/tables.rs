//! A module's interface as tables, for a person to read.

use super::{capability_names, interface_types, memory_name, stage_name};
use crate::report::escape_controls;
use crate::spirv::Module;
use crate::spirv::reflect::{
    Member, Mode, Reflection, Resource, SpecializationConstant, Stage, Type, TypeKind, Variable, Varying,
};

pub fn tables(module: &Module) -> String {
    let reflection = &module.reflect();
    let named = |variable: &Variable| name_and_type(reflection, variable);
    let resource = |resource: &Resource| resource_row(reflection, resource);
    let mut text = format!("SPIR-V {}\n", module.version);
    text.extend(reflection.entry_points.iter().map(|stage| stage_tables(reflection, stage)));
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
        ("device properties", reflection.device_properties.join(", ")),
    ];
    let needs = needs.into_iter().filter(|(_, names)| !names.is_empty()).map(|(kind, names)| vec![kind.into(), names]);
    text + &table("\nRequirements\n", "", needs)
}

fn stage_tables(reflection: &Reflection, stage: &Stage) -> String {
    let named = |variable: &Variable| name_and_type(reflection, variable);
    let size = stage.workgroup_size.map(|[x, y, z]| format!(", workgroup {x} x {y} x {z}")).unwrap_or_default();
    let mut text = format!("\nEntry point '{}': {}{size}\n", escape_controls(&stage.name), stage_name(stage.model));
    let mut modes: Vec<String> = stage.modes.iter().map(mode_text).collect();
    modes.extend(stage.has_invariant_position.then(|| "invariant position".into()));
    if !modes.is_empty() {
        text += &format!("  modes: {}\n", modes.join(", "));
    }
    let varying = |varying: &Varying| [vec![place(varying)], named(&varying.variable)].concat();
    let memory = |(class, variable): &(_, _)| [vec![memory_name(*class).into()], named(variable)].concat();
    text += &table("", "input location|name|type", stage.inputs.iter().map(varying));
    text += &table("", "output location|name|type", stage.outputs.iter().map(varying));
    text += &table("", "memory|name|type", stage.memory.iter().map(memory));
    text + &table("", "parameter|type", stage.parameters.iter().map(named))
}

fn mode_text(mode: &Mode) -> String {
    mode.operands.iter().fold(format!("{:?}", mode.kind), |text, operand| format!("{text} {operand}"))
}

fn name_and_type(reflection: &Reflection, variable: &Variable) -> Vec<String> {
    vec![variable.name.clone(), type_text(&reflection[variable.ty])]
}

fn type_text(ty: &Type) -> String {
    ty.name.clone() + &set_by(&ty.length_ids)
}

/// What follows a length that specialization constants decide.
fn set_by(ids: &[u32]) -> String {
    match ids {
        [] => String::new(),
        [id] => format!(" (by constant {id})"),
        _ => format!(" (by constants {})", ids.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")),
    }
}

/// The location, with the component and the index unless they are 0, and the qualifiers.
fn place(varying: &Varying) -> String {
    let details = [
        (varying.component != 0, format!("component {}", varying.component)),
        (varying.index != 0, format!("index {}", varying.index)),
        (varying.is_patch, "patch".into()),
        (varying.is_per_primitive, "per primitive".into()),
        (varying.is_per_vertex, "per vertex".into()),
        (varying.is_invariant, "invariant".into()),
    ];
    let details = details.into_iter().filter(|(applies, _)| *applies);
    details.fold(varying.location.to_string(), |text, (_, detail)| format!("{text}, {detail}"))
}

fn resource_row(reflection: &Reflection, resource: &Resource) -> Vec<String> {
    let attachment = resource.input_attachment_index.map(|index| format!(" {index}")).unwrap_or_default();
    let place = vec![
        resource.set.to_string(),
        resource.binding.to_string(),
        resource.descriptor_type.name().to_owned() + &attachment,
        resource.count.map_or("any".into(), |count| count.to_string()) + &set_by(&resource.count_ids),
        if resource.is_read_only { "read" } else { "read, write" }.into(),
    ];
    [place, name_and_type(reflection, &resource.variable)].concat()
}

fn member_row(reflection: &Reflection, member: &Member) -> Vec<String> {
    let ty = &reflection[member.ty];
    let stride = if let TypeKind::Array { stride, .. } = ty.kind { stride } else { member.matrix_stride };
    let number = |number: Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
    vec![number(member.offset), number(stride), member.name.clone(), type_text(ty)]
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
