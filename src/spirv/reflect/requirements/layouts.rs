//! The features that the offsets and strides in buffers need.

use rspirv::spirv::{Decoration, Op, StorageClass};

use super::Finder;
use crate::spirv::Section;
use crate::spirv::reflect::types::Types;
use crate::spirv::reflect::{Member, Type, TypeIndex, TypeKind};

/// How a type stands under one rule.
#[derive(Clone, Copy)]
struct Fit {
    alignment: u64,
    obeys: bool,
}

impl Finder<'_> {
    pub(super) fn layouts(&mut self) {
        let (std140, std430) = (Rule::apply(self.types, 16), Rule::apply(self.types, 1));
        for pointer in self.module.all(Section::Globals, Op::TypePointer) {
            let &[_, class, pointee] = pointer.operands() else { continue };
            let (Some(class), Some(index)) = (StorageClass::from_u32(class), self.types.index(pointee)) else {
                continue;
            };
            use StorageClass::{PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
            if matches!(class, PhysicalStorageBuffer | PushConstant | StorageBuffer | Uniform) && !std430[index.0].obeys
            {
                self.need("scalarBlockLayout");
            } else if class == Uniform && self.is_block(pointee) && !std140[index.0].obeys {
                self.need("uniformBufferStandardLayout");
            }
        }
    }

    /// Whether a type is a uniform buffer or an array of them, and no part of one or an old storage buffer.
    fn is_block(&self, ty: u32) -> bool {
        let element = match self.annotations.definition(ty) {
            Some(array) if array.is(Op::TypeArray) || array.is(Op::TypeRuntimeArray) => {
                array.operands().get(1).copied()
            }
            _ => None,
        };
        self.annotations.has((element.unwrap_or(ty), None), Decoration::Block)
    }
}

/// std140 or std430, as Vulkan 1.1 relaxes them for vectors.
struct Rule<'a> {
    types: &'a Types,
    /// What the alignment of an array or a struct is rounded up to.
    least_alignment: u64,
    /// One for each type so far.
    fits: Vec<Fit>,
}

impl Rule<'_> {
    /// The fit of every type, by its index.
    fn apply(types: &Types, least_alignment: u64) -> Vec<Fit> {
        let mut rule = Rule { types, least_alignment, fits: Vec::new() };
        for ty in &types.list {
            rule.fits.push(rule.fit(ty));
        }
        rule.fits
    }

    fn fit(&self, ty: &Type) -> Fit {
        let rounded = |part: TypeIndex| self.fits[part.0].alignment.max(self.least_alignment);
        match ty.kind {
            TypeKind::Matrix { column, .. } => Fit { alignment: rounded(column), obeys: true },
            TypeKind::Array { element, stride, .. } => {
                let alignment = rounded(element);
                // The alignment of matrices depends on the member that holds them, which also checks their stride.
                let holds_matrices = self.matrix_in(element).is_some();
                let is_spaced = holds_matrices || stride.is_none_or(|stride| u64::from(stride) % alignment == 0);
                Fit { alignment, obeys: self.fits[element.0].obeys && is_spaced }
            }
            TypeKind::Struct { ref members } => self.fit_of_struct(members),
            _ => Fit { alignment: ty.size.checked_next_power_of_two().unwrap_or(1), obeys: true },
        }
    }

    fn fit_of_struct(&self, members: &[Member]) -> Fit {
        let mut placed: Vec<(u64, &Member)> =
            members.iter().filter_map(|member| Some((member.offset?.into(), member))).collect();
        placed.sort_by_key(|&(offset, _)| offset);
        let (mut whole, mut free) = (Fit { alignment: self.least_alignment, obeys: true }, 0);
        for (offset, member) in placed {
            let (ty, alignment) = (self.types.get(member.ty), self.alignment_of(member));
            let is_aligned = match ty.kind {
                TypeKind::Vector { element, .. } => {
                    offset % self.fits[element.0].alignment == 0 && !straddles(offset, ty.size)
                }
                _ => offset % alignment == 0,
            };
            let is_spaced = member.matrix_stride.is_none_or(|stride| u64::from(stride) % alignment == 0);
            whole.obeys &= self.fits[member.ty.0].obeys && is_aligned && is_spaced && offset >= free;
            whole.alignment = whole.alignment.max(alignment);
            // Nothing may start in the padding that rounds an aggregate up to its alignment.
            if matches!(ty.kind, TypeKind::Array { .. } | TypeKind::Struct { .. }) {
                free = offset.saturating_add(ty.size).checked_next_multiple_of(alignment).unwrap_or(u64::MAX);
            }
        }
        whole
    }

    fn alignment_of(&self, member: &Member) -> u64 {
        match self.matrix_in(member.ty) {
            Some((column, columns))
                if member.is_row_major
                    && let TypeKind::Vector { element, .. } = self.types.get(column).kind =>
            {
                let row = self.fits[element.0].alignment.saturating_mul(if columns == 2 { 2 } else { 4 });
                row.max(self.least_alignment)
            }
            _ => self.fits[member.ty.0].alignment,
        }
    }

    /// The columns of a matrix, or of those in an array.
    fn matrix_in(&self, ty: TypeIndex) -> Option<(TypeIndex, u32)> {
        match self.types.get(self.types.innermost_element(ty)).kind {
            TypeKind::Matrix { column, columns } => Some((column, columns)),
            _ => None,
        }
    }
}

/// Whether a vector crosses a boundary of 16 bytes that it need not.
fn straddles(offset: u64, size: u64) -> bool {
    if size <= 16 { offset % 16 + size > 16 } else { !offset.is_multiple_of(16) }
}
