//! Charges the pool's work and memory to the budget, since one expression can stand for any amount of either.

use super::{GpuType, Pool, Type, TypeKind, ValueKind};
use crate::budget::{Exhausted, Limit, steps};

/// The size of a type as a tree.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    depth: u32,
    parts: u32,
}

impl Pool<'_> {
    /// Accounts for interning a value, which every operation ends in.
    pub(super) fn count_value(&self, kind: ValueKind, is_new: bool) {
        self.budget.charge(if matches!(kind, ValueKind::Float(_)) { steps::FLOAT } else { 1 });
        if is_new {
            self.budget.charge(steps::NEW_VALUE);
            self.budget.watch(Limit::Values, self.values.len() as u64);
        }
    }

    /// Accounts for a list of `count` items before it is made.
    pub fn reserve_items(&self, count: u64) -> Result<(), Exhausted> {
        self.budget.watch(Limit::Items, count);
        self.budget.spend(count)
    }

    /// Accounts for `bytes` more that the compilation keeps outside the arena, and watches all that it holds.
    pub fn hold(&mut self, bytes: usize) {
        self.held_bytes += bytes;
        self.budget.watch(Limit::Memory, (self.held_bytes + self.arena.allocated_bytes()) as u64);
    }

    fn extent_around(&self, children: impl IntoIterator<Item = Extent>) -> Extent {
        let extent = children.into_iter().fold(Extent::default(), |all, child| Extent {
            depth: all.depth.max(child.depth + 1),
            parts: all.parts.saturating_add(child.parts).saturating_add(1),
        });
        self.budget.watch(Limit::TypeDepth, extent.depth.into());
        self.budget.watch(Limit::TypeParts, extent.parts.into());
        extent
    }

    /// The extent of a type as it is written, where a container is only a name.
    pub(super) fn written_extent(&self, kind: TypeKind) -> Extent {
        let of = |ty: Type| self.written_extents[ty];
        match kind {
            TypeKind::Pointer(pointer) => self.extent_around([of(pointer.child)]),
            TypeKind::Array(array) => self.extent_around([of(array.element)]),
            TypeKind::Optional(child)
            | TypeKind::ErrorUnion { payload: child, .. }
            | TypeKind::Vector { element: child, .. }
            | TypeKind::Gpu(GpuType::RuntimeArray(child)) => self.extent_around([of(child)]),
            TypeKind::Tuple(fields) => self.extent_around(fields.iter().map(|field| of(field.ty))),
            TypeKind::Function(signature) => {
                let parameters = signature.parameters.iter().filter_map(|parameter| parameter.ty);
                self.extent_around(parameters.chain(signature.result).map(of))
            }
            _ => Extent::default(),
        }
    }

    /// The extent of what a laid-out type holds by value, in comptime fields too.
    pub(super) fn held_extent(&self, ty: Type) -> Extent {
        let of = |ty: Type| self.held_extents[ty];
        match self.kind(ty) {
            TypeKind::Tuple(_) | TypeKind::Container(_) => {
                self.extent_around(self.fields(ty).iter().map(|field| of(field.ty)))
            }
            TypeKind::Array(array) => self.extent_around([of(array.element)]),
            TypeKind::Optional(child)
            | TypeKind::ErrorUnion { payload: child, .. }
            | TypeKind::Gpu(GpuType::RuntimeArray(child)) => self.extent_around([of(child)]),
            _ => Extent::default(),
        }
    }
}
