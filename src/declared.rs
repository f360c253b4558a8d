//! What the source declares of a module's interface, where the module itself says less.
//!
//! A module marks a buffer read-only if no store is left, and OpenCL's types have no signs, no names of fields and no
//! `const`. What `zspv run` takes and shows should follow the source.

use crate::ir::{self, Scalar, Shape};
use crate::spirv::StorageClass;
use crate::spirv::reflect::{DescriptorType, Member, Reflection, ScalarKind, Type, TypeIndex, TypeKind};

#[derive(Clone, Debug, Default)]
pub struct Declared {
    buffers: Vec<Buffer>,
    /// The parameters of each kernel, by its name.
    kernels: Vec<(String, Vec<Parameter>)>,
    types: Vec<Type>,
}

#[derive(Clone, Debug)]
struct Buffer {
    name: String,
    binding: Option<(u32, u32)>,
    is_constant: bool,
}

#[derive(Clone, Debug)]
struct Parameter {
    name: String,
    /// Of the value, or of what it points to. `None` if that is no data.
    ty: Option<TypeIndex>,
    is_constant: bool,
    /// Whether it stands for a variable with a binding. `ty` is then that of the whole buffer.
    is_buffer: bool,
}

impl Declared {
    pub fn of(module: &ir::Module) -> Self {
        let buffers = module.globals.as_slice().iter().filter(|global| global.space == ir::Space::StorageBuffer);
        let buffers = buffers.map(|global| Buffer {
            name: global.name.clone(),
            binding: global.binding(),
            is_constant: global.is_constant,
        });
        let mut declared = Self { buffers: buffers.collect(), ..Self::default() };
        for entry in &module.entry_points {
            let parameters = module.functions[entry.function].parameters.iter();
            let parameters = parameters.map(|parameter| declared.parameter(module, parameter)).collect();
            declared.kernels.push((entry.name.clone(), parameters));
        }
        declared
    }

    fn parameter(&mut self, module: &ir::Module, parameter: &ir::Parameter) -> Parameter {
        let is_its_buffer = |global: &&ir::Global| global.binding().is_some() && global.name == parameter.name;
        let is_pointer = matches!(parameter.ty, ir::Type::Pointer(ir::Space::CrossWorkgroup, _));
        let buffer = if is_pointer { module.globals.as_slice().iter().find(is_its_buffer) } else { None };
        let data = match parameter.ty {
            ir::Type::Pointer(_, pointee) => pointee.map_or(ir::Type::Void, |pointee| module.pointees[pointee]),
            ty => ty,
        };
        let is_data = data != ir::Type::Void && !module.layout(data).has_handle && module.size_of(data) < ir::UNBOUNDED;
        let ty = buffer.map(|buffer| buffer.ty).or(is_data.then_some(data)).map(|ty| self.describe(module, ty));
        Parameter {
            name: parameter.name.clone(),
            ty,
            is_constant: parameter.points_to_constant,
            is_buffer: buffer.is_some(),
        }
    }

    fn describe(&mut self, module: &ir::Module, ty: ir::Type) -> TypeIndex {
        // A runtime array counts as empty, and whoever needs the size of what holds one adds up its members.
        let size = if module.size_of(ty) < ir::UNBOUNDED { module.size_of(ty) } else { 0 };
        let kind = match (ty, module.shape(ty)) {
            (_, Shape::Atom) => {
                let kind = match ty.lane() {
                    Some(Scalar::Bool) => ScalarKind::Bool,
                    Some(Scalar::Float { .. }) => ScalarKind::Float,
                    _ if ty.is_signed() => ScalarKind::Signed,
                    _ => ScalarKind::Unsigned,
                };
                TypeKind::Scalar { kind, bits: 8 * size as u32 }
            }
            (ir::Type::Vector(..), Shape::Sequence { element, length, .. }) => {
                TypeKind::Vector { element: self.describe(module, element), length }
            }
            (_, Shape::Sequence { element, length, stride }) => TypeKind::Array {
                element: self.describe(module, element),
                length: (length != u32::MAX).then_some(length),
                stride: Some(stride as u32),
            },
            (_, Shape::Record(members)) => {
                TypeKind::Struct { members: members.iter().map(|member| self.member(module, member)).collect() }
            }
        };
        self.types.push(Type { name: module.type_name(ty), size, kind, length_ids: Vec::new(), texel: None });
        TypeIndex(self.types.len() - 1)
    }

    fn member(&mut self, module: &ir::Module, member: &ir::Member) -> Member {
        let (name, ty, offset) = (member.name.clone(), self.describe(module, member.ty), Some(member.offset as u32));
        Member { name, ty, offset, matrix_stride: None, is_row_major: false, is_flat: false }
    }

    /// Makes just those buffers read-only that are declared so.
    pub fn correct_buffers(&self, reflection: &mut Reflection) {
        for resource in &mut reflection.resources {
            // A stripped module has no names.
            let (name, binding) = (&resource.variable.name, Some((resource.set, resource.binding)));
            let is_it = |buffer: &&Buffer| buffer.binding == binding && (name.is_empty() || buffer.name == *name);
            let is_constant = self.buffers.iter().filter(is_it).map(|buffer| buffer.is_constant).min();
            if resource.descriptor_type == DescriptorType::StorageBuffer {
                resource.is_read_only = is_constant.unwrap_or(resource.is_read_only);
            }
        }
    }

    /// The reflection of a kernel's parameters as they are declared. A pointer to constants is one to constant memory.
    /// One to a whole buffer has the class of that on Vulkan. Nothing else of the result has a meaning.
    pub fn kernel(&self, reflection: &Reflection) -> Option<Reflection> {
        let mut declared = Reflection { types: self.types.clone(), ..reflection.clone() };
        let stage = declared.entry_points.first_mut().filter(|stage| !stage.parameters.is_empty())?;
        let (_, parameters) = self.kernels.iter().find(|(name, _)| *name == stage.name)?;
        for (reflected, parameter) in stage.parameters.iter_mut().zip(parameters) {
            let original = &reflection[reflected.ty];
            let kind = match original.kind {
                TypeKind::Pointer { .. } if parameter.is_buffer => {
                    let class = if parameter.is_constant { StorageClass::Uniform } else { StorageClass::StorageBuffer };
                    TypeKind::Pointer { class: Some(class), pointee: parameter.ty }
                }
                TypeKind::Pointer { class: Some(StorageClass::CrossWorkgroup), .. } if parameter.is_constant => {
                    TypeKind::Pointer { class: Some(StorageClass::UniformConstant), pointee: parameter.ty }
                }
                TypeKind::Pointer { class, .. } => TypeKind::Pointer { class, pointee: parameter.ty },
                _ => parameter.ty.map_or(&original.kind, |ty| &self.types[ty.0].kind).clone(),
            };
            declared.types.push(Type { kind, ..original.clone() });
            (reflected.name, reflected.ty) = (parameter.name.clone(), TypeIndex(declared.types.len() - 1));
        }
        Some(declared)
    }
}
