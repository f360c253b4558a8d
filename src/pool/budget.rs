//! Bounds on the pool's own work and memory, since one expression can stand for any amount of either.

use std::cell::Cell;

use super::{GpuType, Pool, Type, TypeKind, ValueKind};
use crate::limit;
use crate::source::Span;

pub const MAX_STEPS: u64 = 60_000_000;
pub const MAX_INTEGER_BITS: usize = 1 << 20;
const MAX_VALUES: usize = 8_000_000;
const MAX_BYTES: usize = 1 << 30;
const MAX_ITEMS: u64 = 1 << 23;
/// SPIR-V allows 255 nested structs and indices, of which the back end may need a few.
const MAX_TYPE_DEPTH: u32 = 250;
const MAX_TYPE_PARTS: u32 = 1 << 20;
/// Floats are computed in software.
const FLOAT_STEPS: u64 = 16;
/// A large table misses the cache.
const NEW_VALUE_STEPS: u64 = 6;

#[derive(Default)]
pub(super) struct Budget {
    steps: Cell<u64>,
    /// Memory outside the arena. Like the arena's, it never counts as freed.
    bytes: usize,
}

/// The size of a type as a tree. A few lines can make that exponential, and much code walks it.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    depth: u32,
    parts: u32,
}

impl Extent {
    pub(super) fn around(children: impl IntoIterator<Item = Self>) -> Self {
        let extent = children.into_iter().fold(Self::default(), |all, child| Self {
            depth: all.depth.max(child.depth + 1),
            parts: all.parts.saturating_add(child.parts + 1),
        });
        if extent.depth > MAX_TYPE_DEPTH {
            exceed(&format!("{MAX_TYPE_DEPTH} nested types"));
        }
        if extent.parts > MAX_TYPE_PARTS {
            exceed(&format!("{MAX_TYPE_PARTS} parts in a type"));
        }
        extent
    }
}

/// The pool does not know where in the source it is.
pub(super) fn exceed(limit: &str) -> ! {
    limit::exceed(Span::default(), limit)
}

impl Pool<'_> {
    pub fn steps(&self) -> u64 {
        self.budget.steps.get()
    }

    /// Accounts for work that takes about as long as evaluating `steps` expressions.
    pub(super) fn spend(&self, steps: u64) {
        self.budget.steps.set(self.steps().saturating_add(steps));
        if self.steps() > MAX_STEPS {
            exceed(&format!("{MAX_STEPS} comptime steps"));
        }
    }

    /// Accounts for interning a value, which every operation ends in. The next check of the steps sees it.
    pub(super) fn count_value(&mut self, kind: ValueKind, is_new: bool) {
        let computing = if matches!(kind, ValueKind::Float(_)) { FLOAT_STEPS } else { 1 };
        *self.budget.steps.get_mut() += computing + if is_new { NEW_VALUE_STEPS } else { 0 };
    }

    /// Accounts for a list of `count` items before it is made.
    pub fn reserve_items(&self, count: u64) {
        if count > MAX_ITEMS {
            exceed(&format!("{MAX_ITEMS} items in a comptime value that is built or taken apart"));
        }
        self.spend(count);
    }

    /// Accounts for `bytes` more that the compilation keeps, and checks all that it holds.
    pub fn hold(&mut self, bytes: usize) {
        self.budget.bytes += bytes;
        if self.budget.bytes + self.arena.allocated_bytes() > MAX_BYTES {
            exceed(&format!("{} MiB of comptime memory", MAX_BYTES >> 20));
        }
        if self.values.len() > MAX_VALUES {
            exceed(&format!("{MAX_VALUES} comptime values"));
        }
    }

    /// The extent of a type as it is written, where a container is only a name.
    pub(super) fn written_extent(&self, kind: TypeKind) -> Extent {
        let of = |ty: Type| self.written_extents[ty];
        match kind {
            TypeKind::Pointer(pointer) => Extent::around([of(pointer.child)]),
            TypeKind::Array(array) => Extent::around([of(array.element)]),
            TypeKind::Optional(child)
            | TypeKind::ErrorUnion { payload: child, .. }
            | TypeKind::Vector { element: child, .. }
            | TypeKind::Gpu(GpuType::RuntimeArray(child)) => Extent::around([of(child)]),
            TypeKind::Tuple(fields) => Extent::around(fields.iter().map(|field| of(field.ty))),
            TypeKind::Function(signature) => {
                let parameters = signature.parameters.iter().filter_map(|parameter| parameter.ty);
                Extent::around(parameters.chain(signature.result).map(of))
            }
            _ => Extent::default(),
        }
    }

    /// The extent of what a laid-out type holds by value, in comptime fields too.
    pub(super) fn held_extent(&self, ty: Type) -> Extent {
        let of = |ty: Type| self.held_extents[ty];
        match self.kind(ty) {
            TypeKind::Tuple(_) | TypeKind::Container(_) => {
                Extent::around(self.fields(ty).iter().map(|field| of(field.ty)))
            }
            TypeKind::Array(array) => Extent::around([of(array.element)]),
            TypeKind::Optional(child)
            | TypeKind::ErrorUnion { payload: child, .. }
            | TypeKind::Gpu(GpuType::RuntimeArray(child)) => Extent::around([of(child)]),
            _ => Extent::default(),
        }
    }
}
