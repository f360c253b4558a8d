//! Makes the variables of a run from the interface of its module.

use super::contents::{Contents, Data};
use super::images::{Texture, channel_of};
use super::plan::Pair;
use super::shader_groups::ShaderGroups;
use super::structure::Description;
use super::values::{BYTE_LIMIT, Layout, natural_extent};
use super::variables::{Role, Variable};
use crate::device::{Channel, Filter};
use crate::source::SourceProvider;
use crate::spirv::reflect::{self, DescriptorType, Reflection, TypeKind};
use crate::spirv::{ExecutionModel, StorageClass};

/// The most descriptors of one array that can have values of their own.
const MAX_ELEMENTS: u32 = 4096;
/// More than any device has at one binding.
const MAX_DESCRIPTORS: u32 = 1 << 24;

/// What the command line says that shapes the variables.
pub struct Wishes<'a> {
    /// What it sets and saves, which may be elements of arrays.
    pub targets: &'a [&'a str],
    pub groups: &'a ShaderGroups,
}

/// The id and the bytes of each specialization constant that some assignments set. Lengths depend on them, so they
/// are needed before there is a store, which is left to report what is wrong with them.
pub fn specialization<'a>(
    reflection: &Reflection,
    assignments: impl Iterator<Item = &'a Pair<'a>>,
    files: &dyn SourceProvider,
) -> Vec<(u32, Vec<u8>)> {
    let (mut constants, mut given) = (constants(reflection), std::collections::BTreeMap::new());
    for &(target, text) in assignments {
        if let Some(constant) = constants.iter_mut().find(|constant| constant.has_name(target))
            && constant.contents.set(&[], text, files).is_ok()
            && let (Role::Specialization(id), Contents::Data(data)) = (constant.role, &constant.contents)
        {
            given.insert(id, data.bytes.clone());
        }
    }
    given.into_iter().collect()
}

/// Everything that the stages need from the host, zeroed. `declared` has a kernel's parameters as the source has them.
pub fn variables(
    reflection: &Reflection,
    declared: Option<&Reflection>,
    wishes: &Wishes,
) -> Result<Vec<Variable>, String> {
    check_lengths(reflection)?;
    let mut variables = Vec::new();
    for views in reflection.resources.chunk_by(|one, other| (one.set, one.binding) == (other.set, other.binding)) {
        variables.extend(binding(reflection, views, wishes)?);
    }
    variables.extend(reflection.push_constants.iter().map(|block| data(reflection, block, Role::PushConstants)));
    variables.extend(constants(reflection));
    for (position, stage) in reflection.entry_points.iter().enumerate() {
        variables.extend(parameters(reflection, declared, &stage.parameters)?);
        for record in stage.variables_in(StorageClass::ShaderRecordBufferKHR) {
            let record = data(reflection, record, Role::Record(position));
            variables.push(record.one_of_several(|name| format!("{}:{name}", stage.name)));
        }
        match stage.model {
            Some(ExecutionModel::Vertex) => {
                variables.extend(stage.inputs.iter().map(|input| attribute(reflection, input)))
            }
            Some(ExecutionModel::Fragment) => variables.extend(targets(reflection, &stage.outputs)),
            _ => {}
        }
    }
    Ok(variables)
}

/// A specialization constant may be any number, and memory is about to be taken by the lengths that it gives.
fn check_lengths(reflection: &Reflection) -> Result<(), String> {
    for ty in reflection.types.iter().filter(|ty| !ty.length_ids.is_empty()) {
        if ty.is_specialized_away() || ty.size > BYTE_LIMIT as u64 {
            let problem = if ty.size == 0 { "has no items" } else { "is too large" };
            return Err(format!("with these specialization constants, the array '{}' {problem}", ty.name));
        }
    }
    match reflection.resources.iter().find(|resource| resource.count > Some(MAX_DESCRIPTORS)) {
        Some(resource) => Err(format!("'{}' has more than {MAX_DESCRIPTORS} descriptors", resource.variable.name)),
        None => Ok(()),
    }
}

fn data(reflection: &Reflection, variable: &reflect::Variable, role: Role) -> Variable {
    Variable::named(reflection, variable, role, Contents::zeroed(Layout::of(reflection, variable.ty)))
}

fn constants(reflection: &Reflection) -> Vec<Variable> {
    let constants = reflection.specialization_constants.iter();
    constants.map(|constant| data(reflection, &constant.variable, Role::Specialization(constant.id))).collect()
}

/// The variables of one binding. An array is one variable with the same value throughout, unless it holds storage
/// buffers or the command line names an element. The highest that it names ends an array without a length.
fn binding(reflection: &Reflection, views: &[reflect::Resource], wishes: &Wishes) -> Result<Vec<Variable>, String> {
    let wholes = views.iter().map(|view| descriptor(reflection, view, wishes)).collect::<Result<Vec<_>, _>>()?;
    let highest =
        wholes.iter().flat_map(|whole| wishes.targets.iter().filter_map(|target| element_of(whole, target))).max();
    let count = |view: &reflect::Resource| view.count.unwrap_or(highest.map_or(1, |index| index.saturating_add(1)));
    let most = views.iter().map(count).max().unwrap_or(1);
    let holds_buffers = views[0].descriptor_type == DescriptorType::StorageBuffer && (2..=MAX_ELEMENTS).contains(&most);
    if highest.is_none() && !holds_buffers {
        return Ok(wholes);
    }
    if most > MAX_ELEMENTS {
        return Err(format!("at most {MAX_ELEMENTS} elements of '{}' can have values of their own", wholes[0].name));
    }
    let mut elements = Vec::new();
    for (view, whole) in views.iter().zip(wholes) {
        for element in 0..count(view) {
            let role = Role::Descriptor { set: view.set, binding: view.binding, element, count: 1 };
            elements.push(Variable { role, ..whole.clone().one_of_several(|name| format!("{name}[{element}]")) });
        }
    }
    Ok(elements)
}

/// The index in `NAME[INDEX]` or `NAME[INDEX].FIELD`, if the name is the variable's.
fn element_of(variable: &Variable, target: &str) -> Option<u32> {
    let (name, rest) = target.split_once('[')?;
    if variable.has_name(name) { rest.split_once(']')?.0.parse().ok() } else { None }
}

fn descriptor(reflection: &Reflection, resource: &reflect::Resource, wishes: &Wishes) -> Result<Variable, String> {
    use DescriptorType::{AccelerationStructure, Sampler, StorageBuffer, UniformBuffer};
    let contents = match resource.descriptor_type {
        UniformBuffer | StorageBuffer => Contents::zeroed(Layout::of(reflection, resource.variable.ty)),
        Sampler => Contents::Sampler(Filter::Linear),
        AccelerationStructure => Contents::Structure(Description { instances: None, hits: wishes.groups.hits.clone() }),
        _ => texture(reflection, &resource.variable)?,
    };
    let &reflect::Resource { set, binding, count, .. } = resource;
    let role = Role::Descriptor { set, binding, element: 0, count: count.unwrap_or(1) };
    Ok(Variable {
        is_result: !resource.is_read_only,
        ..Variable::named(reflection, &resource.variable, role, contents)
    })
}

fn texture(reflection: &Reflection, variable: &reflect::Variable) -> Result<Contents, String> {
    let ty = match reflection[variable.ty].kind {
        TypeKind::SampledImage { image } => image,
        _ => variable.ty,
    };
    let unsupported = |format| format!("unsupported: running with '{}', whose format is {format}", variable.name);
    Texture::of(&reflection[ty]).map(Contents::Image).map_err(unsupported)
}

fn parameters(
    reflection: &Reflection,
    declared: Option<&Reflection>,
    parameters: &[reflect::Parameter],
) -> Result<Vec<Variable>, String> {
    let mut variables: Vec<Variable> = Vec::new();
    for (index, variable) in parameters.iter().enumerate() {
        let plain = parameter(reflection, variable, index)?;
        let typed =
            declared.and_then(|declared| parameter(declared, &declared.entry_points[0].parameters[index], index).ok());
        let mut variable = match typed {
            Some(typed) => typed.also_taking(plain),
            None => plain,
        };
        if let Some(buffer @ Variable { role: Role::GlobalPointer, contents: Contents::Data(data), .. }) =
            variables.last()
            && variable.role == Role::Argument
            && variable.name.strip_suffix(".len") == Some(&buffer.name)
        {
            variable.role = Role::Length;
            // A field of the buffer keeps its name, as it does on Vulkan.
            if data.layout.part(&["len"]).is_ok() {
                variable.name += ".items";
            }
        }
        variables.push(variable);
    }
    Ok(variables)
}

fn parameter(reflection: &Reflection, variable: &reflect::Variable, position: usize) -> Result<Variable, String> {
    let by_value = |ty| {
        let layout = Layout::of(reflection, ty);
        let bytes = vec![0; natural_extent(reflection, ty).0.max(layout.size())];
        Contents::Data(Data { layout, module_layout: None, bytes })
    };
    let many = |item| Contents::zeroed(Layout::many(reflection, item));
    let (role, is_result, contents) = match reflection[variable.ty].kind {
        TypeKind::Pointer { class, pointee: Some(pointee) } => match class {
            Some(StorageClass::Function) => (Role::Argument, false, by_value(pointee)),
            Some(StorageClass::StorageBuffer) => (Role::GlobalPointer, true, by_value(pointee)),
            Some(StorageClass::Uniform) => (Role::GlobalPointer, false, by_value(pointee)),
            Some(StorageClass::Workgroup) => (Role::LocalPointer, false, many(pointee)),
            _ => (Role::GlobalPointer, class == Some(StorageClass::CrossWorkgroup), many(pointee)),
        },
        TypeKind::Pointer { .. } => {
            return Err(format!("unsupported: running with the linked data '{}'", variable.name));
        }
        TypeKind::Image { .. } => (Role::Argument, true, texture(reflection, variable)?),
        TypeKind::Sampler => (Role::Argument, false, Contents::Sampler(Filter::Linear)),
        _ => (Role::Argument, false, by_value(variable.ty)),
    };
    let name = if variable.name.is_empty() { position.to_string() } else { variable.name.clone() };
    Ok(Variable { is_result, ..Variable::new(name, role, contents) })
}

fn attribute(reflection: &Reflection, input: &reflect::Varying) -> Variable {
    let item = Box::new(Layout::of(reflection, input.variable.ty));
    let slots = item.slots(reflection, input.variable.ty);
    let contents = Contents::zeroed(Layout::List { stride: item.size(), item, length: None });
    Variable { slots, ..Variable::named(reflection, &input.variable, Role::Attribute(input.location), contents) }
}

/// One for each location that is written, and the depth. There is always a picture at location 0.
fn targets(reflection: &Reflection, outputs: &[reflect::Varying]) -> Vec<Variable> {
    let target =
        |name, role, channel, count| Variable::new(name, role, Contents::Image(Texture::new(Some(channel), count)));
    let mut targets = Vec::new();
    for output in outputs.iter().filter(|output| output.index == 0) {
        let slots = Layout::of(reflection, output.variable.ty).slots(reflection, output.variable.ty);
        for (index, slot) in (0..).zip(&slots) {
            let name = match (&output.variable.name, output.location + index) {
                (name, location) if name.is_empty() => location.to_string(),
                (name, _) if slots.len() > 1 => format!("{name}.{index}"),
                (name, _) => name.clone(),
            };
            targets.push(target(name, Role::Colour(output.location + index), channel_of(slot.scalar.kind), slot.count));
        }
    }
    if targets.iter().all(|target| target.role != Role::Colour(0)) {
        targets.insert(0, target(String::new(), Role::Colour(0), Channel::Float, 0));
    }
    targets.push(target("depth".into(), Role::Depth, Channel::Float, 1));
    targets
}
