//! How types divide into parts, and how large they are.

use super::{Definition, DefinitionId, Global, Member, Module, Scalar, Space, Type};
use crate::gpu::Opaque;
use crate::index::Table;

/// The size of whatever ends in a runtime array: beyond any offset, yet safe to add to one.
pub const UNBOUNDED: u64 = 1 << 60;

/// The stride of an array of buffers that end in runtime arrays. Such an `Index` selects a descriptor, and never folds
/// into an `Offset`.
pub const BUFFER_STRIDE: u64 = 1 << 32;

/// What is known of every definition of a module.
#[derive(Debug, Default)]
pub struct Layouts {
    pointer_bits: u16,
    definitions: Table<DefinitionId, Option<Layout>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The bytes that hold data. A vector's padding belongs to whatever contains it.
    pub size: u64,
    /// How many scalars, native vectors, pointers and handles make up the type.
    pub leaves: u64,
    /// The size of the smallest scalar.
    pub grain: u64,
    pub has_pointer: bool,
    pub has_union: bool,
    /// Whether it holds an image, a sampler or an acceleration structure.
    pub has_handle: bool,
    /// Whether it holds anything that has no bytes: one of those, a ray query or a cooperative matrix.
    pub has_opaque: bool,
}

/// The parts of a type, as `Construct` and `Extract` see them once passes have prepared a function.
///
/// An integer of more than 64 bits is a sequence of 32-bit limbs, least significant first and zero-extended.
/// A union is a sequence of unsigned integers that cover its bytes.
#[derive(Clone, Copy)]
pub enum Shape<'m> {
    Atom,
    /// A runtime array has the length `u32::MAX`.
    Sequence {
        element: Type,
        length: u32,
        stride: u64,
    },
    Record(&'m [Member]),
}

impl Shape<'_> {
    pub fn count(self) -> u32 {
        match self {
            Self::Atom => 0,
            Self::Sequence { length, .. } => length,
            Self::Record(members) => members.len() as u32,
        }
    }

    /// The type and the offset of one part.
    pub fn part(self, index: u32) -> (Type, u64) {
        match self {
            Self::Atom => unreachable!("an atom has no parts"),
            Self::Sequence { element, stride, .. } => (element, u64::from(index) * stride),
            Self::Record(members) => (members[index as usize].ty, members[index as usize].offset),
        }
    }
}

impl Module {
    /// Computes the layout of every definition. The methods below depend on it.
    pub fn measure(&mut self, pointer_bits: u16) {
        self.layouts = Layouts { pointer_bits, definitions: vec![None; self.definitions.len()].into() };
        for id in self.definitions.ids() {
            self.measure_type(Type::Defined(id));
        }
    }

    /// Adds an array type with no padding between its elements. The length `u32::MAX` makes it a runtime array.
    pub fn define_array(&mut self, element: Type, length: u32) -> Type {
        self.define_strided_array(element, length, self.size_of(element))
    }

    pub fn define_strided_array(&mut self, element: Type, length: u32, stride: u64) -> Type {
        self.define(match length {
            u32::MAX => Definition::RuntimeArray { element, stride },
            _ => Definition::Array { element, length, stride },
        })
    }

    /// Adds a type to a module that is measured.
    pub fn define(&mut self, definition: Definition) -> Type {
        let ty = Type::Defined(self.definitions.push(definition));
        self.layouts.definitions.push(None);
        self.measure_type(ty);
        ty
    }

    /// Whether a type, or a part of it at any depth, passes a test.
    pub fn has_part(&self, ty: Type, test: &impl Fn(Type) -> bool) -> bool {
        test(ty)
            || match self.shape(ty) {
                Shape::Atom => false,
                Shape::Sequence { element, .. } => self.has_part(element, test),
                Shape::Record(members) => members.iter().any(|member| self.has_part(member.ty, test)),
            }
    }

    /// Whether this is an atom of more than `size` bytes.
    pub fn is_atom_beyond(&self, ty: Type, size: u64) -> bool {
        matches!(self.shape(ty), Shape::Atom) && self.size_of(ty) > size
    }

    /// The unsigned integer that is as wide as a pointer.
    pub fn usize(&self) -> Type {
        Type::unsigned(self.layouts.pointer_bits)
    }

    #[inline]
    pub fn size_of(&self, ty: Type) -> u64 {
        self.layout(ty).size
    }

    #[inline]
    pub fn has_pointer(&self, ty: Type) -> bool {
        self.layout(ty).has_pointer
    }

    /// Inlined so that each caller computes only the fact that it wants.
    #[inline(always)]
    pub fn layout(&self, ty: Type) -> Layout {
        let plain = |size, leaves, grain| Layout {
            size,
            leaves,
            grain,
            has_pointer: matches!(ty, Type::Pointer(..)),
            has_union: false,
            has_handle: false,
            has_opaque: false,
        };
        let of_scalar = |scalar: Scalar| match scalar.bits() {
            bits @ 65.. => plain(scalar.size(), bits.div_ceil(32).into(), 4),
            _ => plain(scalar.size(), 1, scalar.size()),
        };
        let pointer_size = u64::from(self.layouts.pointer_bits / 8);
        match ty {
            Type::Void => plain(0, 0, 1),
            Type::Pointer(..) => plain(pointer_size, 1, pointer_size),
            Type::Scalar(scalar) => of_scalar(scalar),
            Type::Vector(scalar, lanes) => {
                let lane = of_scalar(scalar);
                let leaves = if ty.is_native() { 1 } else { lane.leaves * u64::from(lanes) };
                plain(lane.size * u64::from(lanes), leaves, lane.grain)
            }
            Type::Defined(id) => self.layouts.definitions[id].expect("the module is measured"),
        }
    }

    /// The module need not be measured for this.
    pub fn shape(&self, ty: Type) -> Shape<'_> {
        match ty {
            Type::Scalar(Scalar::Int { bits: bits @ 65.., .. }) => {
                Shape::Sequence { element: Type::U32, length: bits.div_ceil(32).into(), stride: 4 }
            }
            Type::Vector(scalar, length) => {
                Shape::Sequence { element: Type::Scalar(scalar), length, stride: scalar.size() }
            }
            Type::Defined(id) => match self.definitions[id] {
                Definition::Array { element, length, stride } => Shape::Sequence { element, length, stride },
                Definition::RuntimeArray { element, stride } => Shape::Sequence { element, length: u32::MAX, stride },
                Definition::Struct(ref record) => Shape::Record(&record.members),
                Definition::Union { ref record, .. } => {
                    let stride = 1 << (record.alignment | record.size | 4).trailing_zeros();
                    let element = Type::unsigned(8 * stride as u16);
                    Shape::Sequence { element, length: (record.size / stride) as u32, stride }
                }
                Definition::Opaque(_) => Shape::Atom,
            },
            _ => Shape::Atom,
        }
    }

    /// `None` for a type that describes itself.
    pub fn definition(&self, ty: Type) -> Option<&Definition> {
        match ty {
            Type::Defined(id) => Some(&self.definitions[id]),
            _ => None,
        }
    }

    /// `None` for a type that is not opaque.
    pub fn opaque(&self, ty: Type) -> Option<Opaque> {
        match *self.definition(ty)? {
            Definition::Opaque(opaque) => Some(opaque),
            _ => None,
        }
    }

    /// The type within any arrays.
    pub fn innermost_element(&self, ty: Type) -> Type {
        match self.definition(ty) {
            Some(&Definition::Array { element, .. } | &Definition::RuntimeArray { element, .. }) => {
                self.innermost_element(element)
            }
            _ => ty,
        }
    }

    /// The struct of each buffer and their number, if a global is an array of buffers.
    pub fn buffer_array(&self, global: &Global) -> Option<(Type, u32)> {
        match (global.space, self.shape(global.ty)) {
            (Space::Uniform | Space::StorageBuffer, Shape::Sequence { element, length, .. }) => {
                matches!(self.shape(element), Shape::Record(_)).then_some((element, length))
            }
            _ => None,
        }
    }

    fn measure_type(&mut self, ty: Type) -> Layout {
        let Type::Defined(id) = ty else { return self.layout(ty) };
        if let Some(layout) = self.layouts.definitions[id] {
            return layout;
        }
        let mut layout = match self.shape(ty) {
            Shape::Atom => {
                let has_handle = self.opaque(ty).is_some_and(|opaque| opaque.kind.row().is_handle);
                Layout { has_handle, has_opaque: true, ..self.layout(Type::BOOL) }
            }
            Shape::Sequence { element, length, stride } => {
                let element = self.measure_type(element);
                let size = if length == u32::MAX { UNBOUNDED } else { u64::from(length).saturating_mul(stride) };
                Layout { size, leaves: element.leaves.saturating_mul(length.into()), ..element }
            }
            Shape::Record(_) => Layout { grain: 8, ..self.layout(Type::Void) },
        };
        let is_union = matches!(self.definitions[id], Definition::Union { .. });
        if let Definition::Struct(record) | Definition::Union { record, .. } = &self.definitions[id] {
            layout.size = record.size;
            layout.has_union = is_union;
            for member in record.members.iter().map(|member| member.ty).collect::<Vec<_>>() {
                let member = self.measure_type(member);
                layout.has_pointer |= member.has_pointer;
                layout.has_opaque |= member.has_opaque;
                if !is_union {
                    layout.size = layout.size.max(member.size);
                    layout.leaves = layout.leaves.saturating_add(member.leaves);
                    layout.grain = layout.grain.min(member.grain);
                    layout.has_union |= member.has_union;
                    layout.has_handle |= member.has_handle;
                }
            }
        }
        self.layouts.definitions[id] = Some(layout);
        layout
    }
}
