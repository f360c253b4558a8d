//! What the host supplies to a module and gets back from it, by name.

use serde_json::json;

use super::contents::{Contents, Data};
use super::values::Slot;
use crate::device::{Inputs, Resource};
use crate::spirv::reflect::{self, Reflection, TypeKind};

/// The items of a test's buffer that has no fixed length.
const TEST_ITEMS: usize = 1024;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// Its other names: `SET:BINDING`, and for a block with no name of its own, that of its type.
    pub aliases: Vec<String>,
    /// The names that it has in common with others, and by which all of them are set at once.
    pub common_names: Vec<String>,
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
    /// So many descriptors with one value, from an element of a binding on.
    Descriptor {
        set: u32,
        binding: u32,
        element: u32,
        count: u32,
    },
    PushConstants,
    Specialization(u32),
    /// The shader record of the entry point at this position.
    Record(usize),
    /// An input of the vertex shader, at its first location.
    Attribute(u32),
    /// One location of the fragment shader's outputs.
    Colour(u32),
    Depth,
    /// These four are the parameters of a kernel.
    Argument,
    /// How many items the runtime array has that ends the parameter before it.
    Length,
    GlobalPointer,
    LocalPointer,
}

impl Variable {
    pub fn new(name: String, role: Role, contents: Contents) -> Self {
        Self {
            name,
            aliases: Vec::new(),
            common_names: Vec::new(),
            is_anonymous: false,
            role,
            is_result: false,
            contents,
            is_given: false,
            slots: Vec::new(),
        }
    }

    /// One that the module gives no name gets that of its only field, or of its type, or else its number.
    pub fn named(reflection: &Reflection, variable: &reflect::Variable, role: Role, contents: Contents) -> Self {
        let (ty, is_anonymous) = (&reflection[variable.ty], variable.name.is_empty());
        let mut names = vec![variable.name.clone()];
        if let (TypeKind::Struct { members }, true) = (&ty.kind, is_anonymous) {
            names.extend((members.len() == 1).then(|| members[0].name.clone()));
            names.extend((ty.name != "struct").then(|| ty.name.clone()));
        }
        names.push(match role {
            Role::Descriptor { set, binding, .. } => format!("{set}:{binding}"),
            Role::Specialization(number) | Role::Attribute(number) => number.to_string(),
            Role::Record(_) => "record".into(),
            _ => "push_constants".into(),
        });
        names.retain(|name| !name.is_empty());
        let name = names.remove(0);
        Self { aliases: names, is_anonymous, ..Self::new(name, role, contents) }
    }

    /// The same with its names in common with others, and with names of its own that `distinguish` makes of those.
    pub fn one_of_several(self, distinguish: impl Fn(&str) -> String) -> Self {
        Self {
            name: distinguish(&self.name),
            aliases: self.aliases.iter().map(|alias| distinguish(alias)).collect(),
            common_names: [vec![self.name], self.aliases].concat(),
            ..self
        }
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.name == name || self.aliases.iter().chain(&self.common_names).any(|other| other == name)
    }

    /// The width and the height of an image that it holds, other than a texel buffer.
    pub fn picture_size(&self) -> Option<[u32; 2]> {
        match &self.contents {
            Contents::Image(texture) if !texture.is_buffer => {
                texture.image.as_ref().map(|image| [image.width, image.height])
            }
            _ => None,
        }
    }

    /// `plain` is the same parameter by the module's own types.
    pub fn also_taking(mut self, plain: Self) -> Self {
        // To the module, a buffer that is one struct is a list of them.
        if let (Contents::Data(data), Contents::Data(plain)) = (&mut self.contents, plain.contents)
            && (self.role == Role::Argument || data.bytes.is_empty())
        {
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
            Contents::Image(texture) if self.is_result && texture.image.is_none() && !texture.is_buffer => {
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
            Contents::Data(data) => data.bytes.resize(data.bytes.len() + TEST_ITEMS * data.layout.open_stride(), 0),
            Contents::Image(texture) if texture.is_buffer => texture.clear([TEST_ITEMS as u32, 1]),
            Contents::Image(texture) => texture.clear([1, if texture.is_cube { 6 } else { 1 }]),
            Contents::Structure(description) => description.instances = Some(Vec::new()),
            Contents::Sampler(_) => {}
        }
    }

    /// How many items its runtime array has, or 0 if there is none.
    pub fn item_count(&self) -> u32 {
        let Contents::Data(Data { layout, bytes, .. }) = &self.contents else { return 0 };
        bytes.len().saturating_sub(layout.size()).checked_div(layout.open_stride()).unwrap_or(0) as u32
    }

    /// Adds it to the inputs, and returns its position if it is one of their resources.
    pub fn supply(&self, inputs: &mut Inputs) -> Result<Option<usize>, String> {
        let missing = |example| format!("'{0}' needs a value, such as '--set {0}={example}'", self.name);
        let wrong = |problem| format!("cannot set '{}': {problem}", self.name);
        let resource = match (&self.contents, self.role) {
            (Contents::Data(data), Role::Attribute(_)) if data.bytes.is_empty() => return Err(missing("@FILE.json")),
            (Contents::Data(data), _) if data.bytes.is_empty() => return Err(missing("zeros:64")),
            (Contents::Data(data), Role::PushConstants) => {
                overlay(&mut inputs.push_constants, &data.bytes);
                return Ok(None);
            }
            (Contents::Data(data), Role::Specialization(id)) => {
                if self.is_given {
                    inputs.specialization.push((id, data.bytes.clone()));
                }
                return Ok(None);
            }
            (_, Role::Attribute(_) | Role::Colour(_) | Role::Depth | Role::Record(_)) => return Ok(None),
            (Contents::Data(data), Role::Argument | Role::Length) => Resource::Value(data.bytes.clone()),
            (Contents::Data(data), Role::LocalPointer) => Resource::Local(data.bytes.len()),
            (Contents::Data(data), _) => Resource::Buffer(data.bytes.clone()),
            (Contents::Image(texture), _) => {
                let example = if texture.is_buffer { "zeros:64" } else { "@FILE.png" };
                Resource::Image(texture.supply().map_err(wrong)?.ok_or_else(|| missing(example))?, texture.filter)
            }
            (Contents::Structure(description), role) => {
                let instances = description.instances.as_ref().ok_or_else(|| missing("[0,0,1],[1,0,1],[0,1,1]"))?;
                if let Role::Descriptor { set, binding, count, .. } = role {
                    let structure = description.build(instances).map_err(wrong)?;
                    inputs.structures.extend(std::iter::repeat_n(((set, binding), structure), count as usize));
                }
                return Ok(None);
            }
            (&Contents::Sampler(filter), _) => Resource::Sampler(filter),
        };
        let Role::Descriptor { set, binding, count, .. } = self.role else { return Ok(Some(inputs.push(resource))) };
        let first = inputs.resources.len();
        inputs.resources.extend(std::iter::repeat_n((Some((set, binding)), resource), count as usize));
        Ok(Some(first))
    }

    /// Takes what the device left in the resource that [`supply`](Self::supply) added.
    pub fn receive(&mut self, result: &[u8]) {
        match &mut self.contents {
            Contents::Data(Data { bytes, .. }) if bytes.len() == result.len() => bytes.copy_from_slice(result),
            Contents::Image(texture) => texture.receive(result),
            _ => {}
        }
    }
}

/// Lays a block over memory that the blocks of other stages share. What is not set is zero, and so changes nothing.
pub fn overlay(memory: &mut Vec<u8>, block: &[u8]) {
    memory.resize(memory.len().max(block.len()), 0);
    for (place, word) in memory.chunks_mut(4).zip(block.chunks(4)) {
        if word.iter().any(|&byte| byte != 0) {
            place[..word.len()].copy_from_slice(word);
        }
    }
}
