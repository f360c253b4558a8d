//! What the host supplies to a module, by name: reading it from the command line, and writing it out afterwards.

use std::path::Path;

use serde_json::{Value, json};

use super::data_file::{self, has_extension};
use super::picture;
use super::values::{Layout, natural_extent};
use crate::device::{Filter, Image, Inputs, Resource, TexelFormat};
use crate::driver::DeclaredBuffer;
use crate::source::SourceProvider;
use crate::spirv::reflect::{self, DescriptorType, Reflection, TypeIndex, TypeKind};
use crate::spirv::{ExecutionModel, StorageClass};

pub struct Variable {
    pub name: String,
    pub role: Role,
    /// Whether the shader can write it.
    pub is_result: bool,
    pub contents: Contents,
    pub is_given: bool,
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
    /// An input of the vertex shader, with so many floats for each vertex.
    Attribute {
        location: u32,
        components: u32,
    },
    /// These three are the parameters of a kernel.
    Argument,
    GlobalPointer,
    LocalPointer,
}

pub enum Contents {
    Data(Layout, Vec<u8>),
    /// The format is `None` if the shader leaves it open.
    Image(Option<TexelFormat>, Option<Image>),
    Sampler(Filter),
}

/// Everything that the stages need from the host, zeroed.
pub fn collect(reflection: &Reflection) -> Result<Vec<Variable>, String> {
    let data =
        |variable: &reflect::Variable, role| Variable::new(variable, role, false, zeroed(reflection, variable.ty));
    let mut variables: Vec<Variable> =
        reflection.resources.iter().map(|resource| descriptor(reflection, resource)).collect::<Result<_, _>>()?;
    variables.extend(reflection.push_constants.iter().map(|block| data(block, Role::PushConstants)));
    let constants = reflection.specialization_constants.iter();
    variables.extend(constants.map(|constant| data(&constant.variable, Role::Specialization(constant.id))));
    for stage in &reflection.entry_points {
        for variable in &stage.parameters {
            variables.push(parameter(reflection, variable)?);
        }
        if stage.model == Some(ExecutionModel::Vertex) {
            for input in &stage.inputs {
                variables.push(attribute(reflection, input)?);
            }
        }
    }
    Ok(variables)
}

fn zeroed(reflection: &Reflection, ty: TypeIndex) -> Contents {
    let layout = Layout::of(reflection, ty);
    let bytes = vec![0; layout.size()];
    Contents::Data(layout, bytes)
}

/// Makes just those buffers read-only that the source declares so. What `run` shows should not depend on which stores
/// the optimiser has left.
pub fn follow_declarations(reflection: &mut Reflection, buffers: &[DeclaredBuffer]) {
    for resource in &mut reflection.resources {
        // A stripped module has no names.
        let (name, binding) = (&resource.variable.name, Some((resource.set, resource.binding)));
        let is_it = |buffer: &&DeclaredBuffer| buffer.binding == binding && (name.is_empty() || buffer.name == *name);
        let is_constant = buffers.iter().filter(is_it).map(|buffer| buffer.is_constant).min();
        if resource.descriptor_type == DescriptorType::StorageBuffer {
            resource.is_read_only = is_constant.unwrap_or(resource.is_read_only);
        }
    }
}

fn descriptor(reflection: &Reflection, resource: &reflect::Resource) -> Result<Variable, String> {
    use DescriptorType::{Sampler, StorageBuffer, StorageImage, UniformBuffer};
    let contents = match resource.descriptor_type {
        UniformBuffer | StorageBuffer => zeroed(reflection, resource.variable.ty),
        Sampler => Contents::Sampler(Filter::Linear),
        _ => Contents::Image(texel_format(reflection, &resource.variable)?, None),
    };
    let role = Role::Descriptor { set: resource.set, binding: resource.binding, count: resource.count.unwrap_or(1) };
    let is_result = matches!(resource.descriptor_type, StorageBuffer | StorageImage) && !resource.is_read_only;
    Ok(Variable::new(&resource.variable, role, is_result, contents))
}

fn texel_format(reflection: &Reflection, variable: &reflect::Variable) -> Result<Option<TexelFormat>, String> {
    let TypeKind::Image { format, .. } = &reflection[variable.ty].kind else { return Ok(None) };
    Ok(Some(match format.as_str() {
        "Unknown" => return Ok(None),
        "Rgba8" => TexelFormat::Rgba8Unorm,
        "Rgba32f" => TexelFormat::Rgba32Float,
        "Rgba32ui" => TexelFormat::Rgba32Uint,
        "R32f" => TexelFormat::R32Float,
        "R32i" => TexelFormat::R32Sint,
        "R32ui" => TexelFormat::R32Uint,
        _ => return Err(format!("unsupported: running with '{}', whose format is {format}", variable.name)),
    }))
}

fn parameter(reflection: &Reflection, variable: &reflect::Variable) -> Result<Variable, String> {
    let by_value = |ty| Contents::Data(Layout::of(reflection, ty), vec![0; natural_extent(reflection, ty).0]);
    let many = |item| Contents::Data(Layout::many(reflection, item), Vec::new());
    let (role, is_result, contents) = match reflection[variable.ty].kind {
        TypeKind::Pointer { class, pointee: Some(pointee) } => match class {
            Some(StorageClass::Function) => (Role::Argument, false, by_value(pointee)),
            Some(StorageClass::Workgroup) => (Role::LocalPointer, false, many(pointee)),
            _ => (Role::GlobalPointer, class == Some(StorageClass::CrossWorkgroup), many(pointee)),
        },
        TypeKind::Pointer { .. } => {
            return Err(format!("unsupported: running with the linked data '{}'", variable.name));
        }
        TypeKind::Image { .. } => (Role::Argument, true, Contents::Image(None, None)),
        TypeKind::Sampler => (Role::Argument, false, Contents::Sampler(Filter::Linear)),
        _ => (Role::Argument, false, by_value(variable.ty)),
    };
    Ok(Variable::new(variable, role, is_result, contents))
}

fn attribute(reflection: &Reflection, input: &reflect::Varying) -> Result<Variable, String> {
    let (lane, components) = match reflection[input.variable.ty].kind {
        TypeKind::Vector { element, length } => (element, length),
        _ => (input.variable.ty, 1),
    };
    if !matches!(reflection[lane].kind, TypeKind::Scalar { kind: reflect::ScalarKind::Float, bits: 32 }) {
        return Err(format!(
            "unsupported: running with the vertex input '{}', which is not of 'f32'",
            input.variable.name
        ));
    }
    let item = Box::new(Layout::of(reflection, input.variable.ty));
    let contents = Contents::Data(Layout::List { stride: item.size(), item, length: None }, Vec::new());
    Ok(Variable::new(&input.variable, Role::Attribute { location: input.location, components }, false, contents))
}

impl Variable {
    fn new(variable: &reflect::Variable, role: Role, is_result: bool, contents: Contents) -> Self {
        let name = match role {
            Role::Specialization(id) if variable.name.is_empty() => id.to_string(),
            _ => variable.name.clone(),
        };
        Self { name, role, is_result, contents, is_given: false }
    }

    /// `fields` lead to the part to set, and `text` is a value or `@` and a path.
    pub fn set(&mut self, fields: &[&str], text: &str, files: &dyn SourceProvider) -> Result<(), String> {
        self.is_given = true;
        let read = |path| files.read(path).map_err(|error| format!("cannot read '{}': {error}", Path::display(path)));
        match (&mut self.contents, text.strip_prefix('@').map(Path::new)) {
            (Contents::Data(layout, bytes), Some(path)) if !has_extension(path, "json") => {
                if !fields.is_empty() {
                    return Err("raw bytes must give the whole variable".into());
                }
                *bytes = data_file::raw(path, read(path)?, layout)?;
            }
            (Contents::Data(layout, bytes), path) => {
                let value = path.map_or_else(|| Ok(parse_value(text)), |path| data_file::from_json(&read(path)?))?;
                layout.write(&fields.iter().rfold(value, |value, &field| json!({ field: value })), 0, bytes)?;
            }
            _ if !fields.is_empty() => return Err("it has no fields".into()),
            (Contents::Image(None | Some(TexelFormat::Rgba8Unorm), image), Some(path)) => {
                *image = Some(picture::decode(&read(path)?)?);
            }
            (Contents::Image(..), Some(_)) => return Err("a PNG file can only fill an image of 'rgba8unorm'".into()),
            (Contents::Image(format, image), None) => {
                let size =
                    super::parse_size(text).ok_or("an image is '@FILE.png', or 'WIDTHxHEIGHT' for a blank one")?;
                *image = Some(blank(size, *format));
            }
            (Contents::Sampler(filter), _) => {
                *filter = match text {
                    "linear" => Filter::Linear,
                    "nearest" => Filter::Nearest,
                    _ => return Err("a sampler is 'linear' or 'nearest'".into()),
                }
            }
        }
        Ok(())
    }

    /// Gives the picture's size to an image that is a result, and to a field called `resolution`. Says if it did.
    pub fn set_size(&mut self, size: [u32; 2]) -> bool {
        match &mut self.contents {
            Contents::Image(format, image @ None) if self.is_result => {
                *image = Some(blank(size, *format));
                true
            }
            Contents::Data(layout, bytes) if layout.has_field("resolution") => {
                // A field of that name that is not a pair of numbers means something else.
                layout.write(&json!({ "resolution": size }), 0, bytes).is_ok()
            }
            _ => false,
        }
    }

    /// Adds it to the inputs, and returns its position if it is one of their resources.
    pub fn supply(&self, inputs: &mut Inputs) -> Result<Option<usize>, String> {
        let missing = |example| format!("'{0}' needs a value, such as '--set {0}={example}'", self.name);
        let resource = match (&self.contents, self.role) {
            (Contents::Data(_, bytes), Role::Attribute { .. }) if bytes.is_empty() => {
                return Err(missing("@FILE.json"));
            }
            (Contents::Data(_, bytes), _) if bytes.is_empty() => return Err(missing("zeros:64")),
            (Contents::Data(_, bytes), Role::PushConstants) => {
                inputs.push_constants.clone_from(bytes);
                return Ok(None);
            }
            (Contents::Data(_, bytes), Role::Specialization(id)) => {
                if self.is_given {
                    inputs.specialization.push((id, bytes.clone()));
                }
                return Ok(None);
            }
            (_, Role::Attribute { .. }) => return Ok(None),
            (Contents::Data(_, bytes), Role::Argument) => Resource::Value(bytes.clone()),
            (Contents::Data(_, bytes), Role::LocalPointer) => Resource::Local(bytes.len()),
            (Contents::Data(_, bytes), _) => Resource::Buffer(bytes.clone()),
            (Contents::Image(_, image), _) => {
                Resource::Image(image.clone().ok_or_else(|| missing("@FILE.png"))?, Filter::Linear)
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
        if let Contents::Data(_, bytes) | Contents::Image(_, Some(Image { bytes, .. })) = &mut self.contents
            && bytes.len() == result.len()
        {
            bytes.copy_from_slice(result);
        }
    }

    /// The contents of a file at `path`: JSON or PNG by its extension, and otherwise raw bytes.
    pub fn to_file(&self, path: &Path) -> Result<Vec<u8>, String> {
        match &self.contents {
            Contents::Data(..) if has_extension(path, "png") => Err("it is not an image".into()),
            Contents::Data(layout, bytes) if has_extension(path, "json") => Ok(data_file::to_json(layout.read(bytes))),
            Contents::Image(..) if has_extension(path, "json") => Err("an image is saved as PNG or raw bytes".into()),
            Contents::Image(_, Some(image)) if has_extension(path, "png") => picture::encode(image),
            Contents::Data(_, bytes) | Contents::Image(_, Some(Image { bytes, .. })) => Ok(bytes.clone()),
            _ => Err("it has no contents".into()),
        }
    }
}

fn blank([width, height]: [u32; 2], format: Option<TexelFormat>) -> Image {
    Image::blank(width, height, format.unwrap_or(TexelFormat::Rgba8Unorm))
}

/// JSON, in which the outermost brackets and the quotes of a lone word may be left out.
fn parse_value(text: &str) -> Value {
    text.parse().or_else(|_| format!("[{text}]").parse()).unwrap_or_else(|_| text.into())
}
