//! A module and its interface as a Zig file, which a host imports.
//!
//! A name from the module becomes only a quoted string or an identifier, and never part of a comment. Outside `types`
//! it names a field and not a declaration, so it can hide nothing.

mod attributes;
mod names;
mod structs;

use self::attributes::Attribute;
use self::names::{Names, unqualified};
use self::structs::{Structs, scalar_name};
use super::interface_types;
use crate::spirv::reflect::{
    DescriptorType, Reach, Reflection, Resource, ScalarKind, SpecializationConstant, Stage, TypeKind, Variable,
};
use crate::spirv::{ExecutionModel, Module, StorageClass};
use crate::zig_text::{identifier, string};

const WORDS_PER_LINE: usize = 8;

pub fn zig(module: &Module) -> String {
    let reflection = &module.reflect();
    let interface = Interface::new(reflection);
    let mut structs = Structs::new(reflection);
    let sections = [
        include_str!("prelude.zig").into(),
        table("Each entry point, by its name.", "entry_points", interface.entry_points(&module.reach())),
        table("Each descriptor, by set and binding.", "resources", interface.resources()),
        table("The struct in each uniform or storage buffer.", "buffers", interface.buffers(&mut structs)),
        table("The struct of each block of push constants.", "push_constants", interface.push_constants(&mut structs)),
        table("What a host may set when it makes a pipeline.", "specialization_constants", constants(reflection)),
        strings("The features that the device must have enabled.", "device_features", &reflection.device_features),
        strings(
            "The extensions that a Vulkan 1.2 device must enable.",
            "device_extensions",
            &reflection.device_extensions,
        ),
        strings("What a Vulkan device must report.", "device_properties", &reflection.device_properties),
        types(reflection, structs),
        words(module),
    ];
    sections.join("\n")
}

/// A field of a table: its name, and the source of its value.
type Row = (String, String);

/// The names of the resources and of the push constants, which a dispatch takes in one struct.
struct Interface<'a> {
    reflection: &'a Reflection,
    resources: Vec<String>,
    push_constants: Vec<String>,
}

impl<'a> Interface<'a> {
    fn new(reflection: &'a Reflection) -> Self {
        let mut names = Names::default();
        let mut claim = |variable: &Variable, fallback: &str| names.claim(known_name(reflection, variable), fallback);
        let resources = reflection.resources.iter();
        let resources =
            resources.map(|at| claim(&at.variable, &format!("binding_{}_{}", at.set, at.binding))).collect();
        let push_constants = reflection.push_constants.iter().map(|block| claim(block, "push_constants")).collect();
        Self { reflection, resources, push_constants }
    }

    fn entry_points(&self, reaches: &[Reach]) -> Vec<Row> {
        let mut names = Names::default();
        let stages = self.reflection.entry_points.iter().zip(reaches);
        stages.map(|(stage, reach)| (names.claim(&stage.name, "unnamed"), self.entry_point(stage, reach))).collect()
    }

    fn entry_point(&self, stage: &Stage, reach: &Reach) -> String {
        let mut fields = vec![("name", string(&stage.name)), ("stage", format!(".{}", stage_tag(stage.model)))];
        if let Some([x, y, z]) = stage.workgroup_size {
            fields.push(("workgroup_size", format!(".{{ {x}, {y}, {z} }}")));
        }
        if stage.workgroup_size_ids != [None; 3] {
            fields
                .push(("workgroup_size_ids", format!(".{{ {} }}", stage.workgroup_size_ids.map(optional).join(", "))));
        }
        if !reach.resources.is_empty() {
            let names = reach.resources.iter().map(|&position| string(&self.resources[position]) + ",");
            fields.push(("resources", format!("&.{}", braced(names, 2))));
        }
        if let Some(&position) = reach.push_constants.first() {
            fields.push(("push_constants", string(&self.push_constants[position])));
        }
        if stage.model == Some(ExecutionModel::Vertex) {
            let attributes = attributes::of(self.reflection, stage);
            fields.push(("attributes", format!("&.{}", braced(attributes.iter().map(attribute), 2))));
        }
        format!("EntryPoint{}", braced(fields.iter().map(|(name, value)| format!(".{name} = {value},")), 1))
    }

    fn resources(&self) -> Vec<Row> {
        self.resources.iter().cloned().zip(self.reflection.resources.iter().map(resource)).collect()
    }

    fn buffers(&self, structs: &mut Structs<'_>) -> Vec<Row> {
        let resources = self.resources.iter().zip(&self.reflection.resources);
        let buffers = resources.filter(|(_, resource)| {
            matches!(resource.descriptor_type, DescriptorType::UniformBuffer | DescriptorType::StorageBuffer)
        });
        buffers.map(|(name, buffer)| (name.clone(), structs.block(buffer.variable.ty))).collect()
    }

    fn push_constants(&self, structs: &mut Structs<'_>) -> Vec<Row> {
        let blocks = self.push_constants.iter().zip(&self.reflection.push_constants);
        blocks.map(|(name, block)| (name.clone(), structs.block(block.ty))).collect()
    }
}

/// A GLSL block without a name goes by that of its type.
fn known_name<'a>(reflection: &'a Reflection, variable: &'a Variable) -> &'a str {
    let ty = &reflection[variable.ty];
    let has_named_struct = matches!(ty.kind, TypeKind::Struct { .. }) && ty.name != "struct";
    if variable.name.is_empty() && has_named_struct { unqualified(&ty.name) } else { &variable.name }
}

fn stage_tag(model: Option<ExecutionModel>) -> &'static str {
    match model {
        Some(ExecutionModel::Vertex) => "vertex",
        Some(ExecutionModel::TessellationControl) => "tessellation_control",
        Some(ExecutionModel::TessellationEvaluation) => "tessellation_evaluation",
        Some(ExecutionModel::Geometry) => "geometry",
        Some(ExecutionModel::Fragment) => "fragment",
        Some(ExecutionModel::GLCompute) => "compute",
        Some(ExecutionModel::TaskEXT | ExecutionModel::TaskNV) => "task",
        Some(ExecutionModel::MeshEXT | ExecutionModel::MeshNV) => "mesh",
        Some(ExecutionModel::RayGenerationKHR) => "ray_generation",
        Some(ExecutionModel::AnyHitKHR) => "any_hit",
        Some(ExecutionModel::ClosestHitKHR) => "closest_hit",
        Some(ExecutionModel::MissKHR) => "miss",
        Some(ExecutionModel::IntersectionKHR) => "intersection",
        Some(ExecutionModel::CallableKHR) => "callable",
        _ => "other",
    }
}

fn attribute(attribute: &Attribute) -> String {
    let (name, location, size) = (string(&attribute.name), attribute.location, attribute.size());
    let (format, format_name) = (attribute.format(), attribute.format_name());
    format!(".{{ .name = {name}, .location = {location}, .format = {format}, .size = {size} }}, // {format_name}")
}

fn resource(resource: &Resource) -> String {
    let Resource { set, binding, is_read_only, .. } = resource;
    let (kind, count) = (resource.descriptor_type.name(), optional(resource.count));
    format!(
        "Resource{{ .set = {set}, .binding = {binding}, .descriptor_type = .{kind}, .count = {count}, \
         .read_only = {is_read_only} }}"
    )
}

fn constants(reflection: &Reflection) -> Vec<Row> {
    let mut names = Names::default();
    let row = |constant: &SpecializationConstant| {
        let TypeKind::Scalar { kind, bits } = reflection[constant.variable.ty].kind else { return None };
        let (ty, id) = (if kind == ScalarKind::Bool { "bool".into() } else { scalar_name(kind, bits)? }, constant.id);
        let default = if kind == ScalarKind::Float { float_default(constant, bits) } else { constant.default.clone() };
        let value = format!("SpecializationConstant({ty}){{ .id = {id}, .default = {default} }}");
        Some((names.claim(&constant.variable.name, &format!("constant_{id}")), value))
    };
    reflection.specialization_constants.iter().filter_map(row).collect()
}

/// Zig has no literal for an infinity or a NaN, and refuses a whole number that a float cannot hold exactly.
fn float_default(constant: &SpecializationConstant, bits: u32) -> String {
    match constant.default.parse::<f64>() {
        Ok(value) if value.is_finite() => format!("{value:?}"),
        _ => format!("@bitCast(@as(u{bits}, {:#x}))", constant.default_bits & u64::MAX >> (64 - bits)),
    }
}

/// The structs that have been declared, and those that device addresses point to.
fn types(reflection: &Reflection, mut structs: Structs<'_>) -> String {
    for ty in interface_types(reflection) {
        if let TypeKind::Pointer { class: Some(StorageClass::PhysicalStorageBuffer), pointee: Some(pointee) } =
            reflection[ty].kind
        {
            structs.block(pointee);
        }
    }
    let comment = "Structs with the module's offsets. A device address is a `u64`.";
    format!("/// {comment}\npub const types = struct {{{}}};\n", structs.text)
}

fn words(module: &Module) -> String {
    let words = module.to_words();
    let line = |words: &[u32]| words.iter().map(|word| format!("{word:#010x},")).collect::<Vec<_>>().join(" ");
    let lines = braced(words.chunks(WORDS_PER_LINE).map(line), 0);
    format!("/// The module, as `vkCreateShaderModule` takes it.\npub const words = [_]u32{lines};\n")
}

fn table(comment: &str, name: &str, rows: Vec<Row>) -> String {
    let fields = rows.iter().map(|(name, value)| format!(".{} = {value},", identifier(name)));
    format!("/// {comment}\npub const {name} = .{};\n", braced(fields, 0))
}

fn strings(comment: &str, name: &str, items: &[&str]) -> String {
    let items = braced(items.iter().map(|item| string(item) + ","), 0);
    format!("/// {comment}\npub const {name} = [_][:0]const u8{items};\n")
}

/// Lines between braces, for a place that is indented by `depth` levels.
fn braced(lines: impl Iterator<Item = String>, depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let lines: String = lines.map(|line| format!("{indent}    {line}\n")).collect();
    if lines.is_empty() { "{}".into() } else { format!("{{\n{lines}{indent}}}") }
}

fn optional(number: Option<u32>) -> String {
    number.map_or("null".into(), |number| number.to_string())
}
