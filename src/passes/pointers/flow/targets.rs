//! Where a pointer may point.

use smallvec::SmallVec;

use crate::ir::{Definition, FunctionId, GlobalId, Module, Shape, Space, Type, ValueId};
use crate::passes::Options;
use crate::passes::pointers::trace::Trace;

/// Memory that pointers can point into.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Root {
    Global(GlobalId),
    /// A `Local` or a `Spill`.
    Local(FunctionId, ValueId),
    /// All the memory of a space whose addresses the device understands.
    Physical(Space),
}

/// Where in its root a pointer points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Position {
    /// At this offset, if every array on the way had only its first item. That settles each member, and no index.
    At(u64),
    /// At some part that has the pointer's type.
    Anywhere,
    /// At any byte.
    Cast,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    In(Root, Position),
    /// Any byte of any root whose address the program has turned into an integer, or stored where it may become one.
    Exposed,
}

/// What some address arithmetic does to a position. An `Index` stays in its array, and so does nothing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Forwards(u64),
    Backwards,
    Cast,
}

impl Step {
    pub const NONE: Self = Self::Forwards(0);

    pub fn of(trace: &Trace) -> Self {
        match u64::try_from(trace.offset) {
            _ if trace.is_cast => Self::Cast,
            Ok(bytes) if !trace.is_reversed => Self::Forwards(bytes),
            _ => Self::Backwards,
        }
    }

    /// This step, and then `bytes` more.
    pub fn and(self, bytes: u64) -> Self {
        if let Self::Forwards(first) = self { Self::Forwards(first.saturating_add(bytes)) } else { self }
    }
}

impl Position {
    /// `whole` is the type of the root.
    pub fn after(self, step: Step, module: &Module, whole: Type) -> Self {
        match (self, step) {
            (Self::Cast, _) | (_, Step::Cast) => Self::Cast,
            (_, Step::NONE) => self,
            (Self::At(offset), Step::Forwards(bytes)) => {
                first_of_its_kind(module, whole, offset.saturating_add(bytes)).map_or(Self::Anywhere, Self::At)
            }
            _ => Self::Anywhere,
        }
    }

    /// What is known of a pointer that may be at either.
    pub fn or(self, other: Self) -> Self {
        if self == other { self } else { self.max(other).max(Self::Anywhere) }
    }
}

/// The offset that an offset into a type has once each index on the way is zero. `None` past the end or in padding.
fn first_of_its_kind(module: &Module, ty: Type, offset: u64) -> Option<u64> {
    match module.shape(ty) {
        _ if offset >= module.size_of(ty) => None,
        Shape::Atom => Some(offset),
        Shape::Sequence { element, stride, .. } => first_of_its_kind(module, element, offset % stride),
        Shape::Record(members) => members.iter().find_map(|member| {
            Some(member.offset + first_of_its_kind(module, member.ty, offset.checked_sub(member.offset)?)?)
        }),
    }
}

/// The offsets of the logical and generic pointers in a type, with each array as only its first item.
///
/// Those in a union do not count: they get in and out as integers, and so are exposed.
pub fn pointer_offsets(module: &Module, ty: Type, options: &Options) -> SmallVec<[u64; 2]> {
    let mut offsets = SmallVec::new();
    match (ty, module.shape(ty)) {
        _ if !module.has_pointer(ty) || matches!(module.definition(ty), Some(Definition::Union { .. })) => {}
        (Type::Pointer(space, _), _) => offsets.extend((!options.is_physical(space)).then_some(0)),
        (_, Shape::Sequence { element, .. }) => return pointer_offsets(module, element, options),
        (_, Shape::Record(members)) => {
            for member in members {
                offsets
                    .extend(pointer_offsets(module, member.ty, options).into_iter().map(|inner| member.offset + inner));
            }
        }
        (_, Shape::Atom) => {}
    }
    offsets
}

/// Where the pointers of one part of a type are among [those of the whole](pointer_offsets).
pub fn part_offset(module: &Module, whole: Type, index: u32) -> u64 {
    match module.shape(whole) {
        Shape::Record(members) => members[index as usize].offset,
        _ => 0,
    }
}
