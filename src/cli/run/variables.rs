//! What the host supplies to a module and gets back from it, by name.

use serde_json::json;

use super::contents::{Contents, Data};
use super::images::{Texture, channel_of};
use super::values::{Layout, Slot, natural_extent};
use crate::device::{Channel, Filter, Image, Inputs, Resource};
use crate::spirv::reflect::{self, DescriptorType, Reflection, TypeKind};
use crate::spirv::{ExecutionModel, StorageClass};

/// The items of a test's buffer that has no fixed length.
const TEST_ITEMS: usize = 1024;

pub struct Variable {
    pub name: String,
    /// Its other names: `SET:BINDING`, and for a block with no name of its own, that of its type.
    pub aliases: Vec<String>,
    /// Whether its fields are in scope by themselves, as those of a GLSL block with no name are.
    pub is_anonymous: bool,
    pub role: Role,
    /// Whether the shader can write it.
    pub is_result: bool,
    pub contents: Contents,
    pub is_given: bool,
    /// For a vertex input, the part of an item that each location has.
    pub slots: Vec<Slot>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Descriptor {
        set: u32,
        binding: u32,
        count: u32,
    },
    PushConstants,
    Specialization(u32),
    /// An input of the vertex shader, at its first location.
    Attribute(u32),
    /// One location of the fragment shader's outputs.
    Colour(u32),
    Depth,
    /// These three are the parameters of a kernel.
    Argument,
    GlobalPointer,
    LocalPointer,
}

/// Everything that the stages need from the host, zeroed. `declared` has a kernel's parameters as the source has them.
pub fn collect(reflection: &Reflection, declared: Option<&Reflection>) -> Result<Vec<Variable>, String> {
    let data = |variable: &reflect::Variable, role| {
        Variable::named(reflection, variable, role, Contents::zeroed(Layout::of(reflection, variable.ty)))
    };
    let mut variables: Vec<Variable> =
        reflection.resources.iter().map(|resource| descriptor(reflection, resource)).collect::<Result<_, _>>()?;
    variables.extend(reflection.push_constants.iter().map(|block| data(block, Role::PushConstants)));
    let constants = reflection.specialization_constants.iter();
    variables.extend(constants.map(|constant| data(&constant.variable, Role::Specialization(constant.id))));
    for stage in &reflection.entry_points {
        for (index, variable) in stage.parameters.iter().enumerate() {
            let plain = parameter(reflection, variable, index)?;
            let typed = declared
                .and_then(|declared| parameter(declared, &declared.entry_points[0].parameters[index], index).ok());
            variables.push(match typed {
                Some(typed) => typed.also_taking(plain),
                None => plain,
            });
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

fn descriptor(reflection: &Reflection, resource: &reflect::Resource) -> Result<Variable, String> {
    use DescriptorType::{Sampler, StorageBuffer, StorageImage, UniformBuffer};
    let contents = match resource.descriptor_type {
        UniformBuffer | StorageBuffer => Contents::zeroed(Layout::of(reflection, resource.variable.ty)),
        Sampler => Contents::Sampler(Filter::Linear),
        _ => texture(reflection, &resource.variable)?,
    };
    let role = Role::Descriptor { set: resource.set, binding: resource.binding, count: resource.count.unwrap_or(1) };
    let is_result = matches!(resource.descriptor_type, StorageBuffer | StorageImage) && !resource.is_read_only;
    Ok(Variable { is_result, ..Variable::named(reflection, &resource.variable, role, contents) })
}

fn texture(reflection: &Reflection, variable: &reflect::Variable) -> Result<Contents, String> {
    let ty = match reflection[variable.ty].kind {
        TypeKind::SampledImage { image } => image,
        _ => variable.ty,
    };
    let unsupported = |format| format!("unsupported: running with '{}', whose format is {format}", variable.name);
    Texture::of(&reflection[ty]).map(Contents::Image).map_err(unsupported)
}

fn parameter(reflection: &Reflection, variable: &reflect::Variable, position: usize) -> Result<Variable, String> {
    let by_value = |ty| {
        let (layout, bytes) = (Layout::of(reflection, ty), vec![0; natural_extent(reflection, ty).0]);
        Contents::Data(Data { layout, module_layout: None, bytes })
    };
    let many = |item| Contents::zeroed(Layout::many(reflection, item));
    let (role, is_result, contents) = match reflection[variable.ty].kind {
        TypeKind::Pointer { class, pointee: Some(pointee) } => match class {
            Some(StorageClass::Function) => (Role::Argument, false, by_value(pointee)),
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

impl Variable {
    fn new(name: String, role: Role, contents: Contents) -> Self {
        Self {
            name,
            aliases: Vec::new(),
            is_anonymous: false,
            role,
            is_result: false,
            contents,
            is_given: false,
            slots: Vec::new(),
        }
    }

    /// One that the module gives no name gets that of its only field, or of its type, or else its number.
    fn named(reflection: &Reflection, variable: &reflect::Variable, role: Role, contents: Contents) -> Self {
        let (ty, is_anonymous) = (&reflection[variable.ty], variable.name.is_empty());
        let mut names = vec![variable.name.clone()];
        if let (TypeKind::Struct { members }, true) = (&ty.kind, is_anonymous) {
            names.extend((members.len() == 1).then(|| members[0].name.clone()));
            names.extend((ty.name != "struct").then(|| ty.name.clone()));
        }
        names.push(match role {
            Role::Descriptor { set, binding, .. } => format!("{set}:{binding}"),
            Role::Specialization(number) | Role::Attribute(number) => number.to_string(),
            _ => "push_constants".into(),
        });
        names.retain(|name| !name.is_empty());
        let name = names.remove(0);
        Self { aliases: names, is_anonymous, ..Self::new(name, role, contents) }
    }

    /// `plain` is the same parameter by the module's own types.
    fn also_taking(mut self, plain: Self) -> Self {
        if let (Contents::Data(data), Contents::Data(plain)) = (&mut self.contents, plain.contents) {
            (data.module_layout, data.bytes) = (Some(plain.layout), plain.bytes);
        }
        self
    }

    pub fn is_target(&self) -> bool {
        matches!(self.role, Role::Colour(_) | Role::Depth)
    }

    /// Gives the picture's size to an image that is a result, and to a field called `resolution`. Says if it did.
    pub fn set_size(&mut self, size: [u32; 2]) -> bool {
        match &mut self.contents {
            Contents::Image(texture) if self.is_result && texture.image.is_none() => {
                texture.clear(size);
                true
            }
            Contents::Data(Data { layout, bytes, .. }) if layout.part(&["resolution"]).is_ok() => {
                // A field of that name that is not a pair of numbers means something else.
                layout.write(&json!({ "resolution": size }), 0, bytes).is_ok()
            }
            _ => false,
        }
    }

    /// Gives zeros to what has no size of its own, as a test needs.
    pub fn fill_with_zeros(&mut self) {
        match &mut self.contents {
            Contents::Data(data) => data.bytes.resize(data.layout.size() + TEST_ITEMS * data.layout.open_stride(), 0),
            Contents::Image(texture) => texture.clear([1, if texture.is_cube { 6 } else { 1 }]),
            Contents::Sampler(_) => {}
        }
    }

    /// Adds it to the inputs, and returns its position if it is one of their resources.
    pub fn supply(&self, inputs: &mut Inputs) -> Result<Option<usize>, String> {
        let missing = |example| format!("'{0}' needs a value, such as '--set {0}={example}'", self.name);
        let resource = match (&self.contents, self.role) {
            (Contents::Data(data), Role::Attribute(_)) if data.bytes.is_empty() => return Err(missing("@FILE.json")),
            (Contents::Data(data), _) if data.bytes.is_empty() => return Err(missing("zeros:64")),
            (Contents::Data(data), Role::PushConstants) => {
                inputs.push_constants.clone_from(&data.bytes);
                return Ok(None);
            }
            (Contents::Data(data), Role::Specialization(id)) => {
                if self.is_given {
                    inputs.specialization.push((id, data.bytes.clone()));
                }
                return Ok(None);
            }
            (_, Role::Attribute(_) | Role::Colour(_) | Role::Depth) => return Ok(None),
            (Contents::Data(data), Role::Argument) => Resource::Value(data.bytes.clone()),
            (Contents::Data(data), Role::LocalPointer) => Resource::Local(data.bytes.len()),
            (Contents::Data(data), _) => Resource::Buffer(data.bytes.clone()),
            (Contents::Image(texture), _) => {
                Resource::Image(texture.image.clone().ok_or_else(|| missing("@FILE.png"))?, texture.filter)
            }
            (&Contents::Sampler(filter), _) => Resource::Sampler(filter),
        };
        let Role::Descriptor { set, binding, count } = self.role else { return Ok(Some(inputs.push(resource))) };
        let first = inputs.resources.len();
        inputs.resources.extend(std::iter::repeat_n((Some((set, binding)), resource), count as usize));
        Ok(Some(first))
    }

    /// Takes what the device left in the resource that [`supply`](Self::supply) added.
    pub fn receive(&mut self, result: &[u8]) {
        if let Contents::Data(Data { bytes, .. }) | Contents::Image(Texture { image: Some(Image { bytes, .. }), .. }) =
            &mut self.contents
            && bytes.len() == result.len()
        {
            bytes.copy_from_slice(result);
        }
    }
}
