//! The types of the IR. Those that passes invent are self-describing, so that passes share no mutable table.

use crate::gpu::Opaque;
pub use crate::gpu::{Scalar, Space};
use crate::index::define_id;
use crate::source::Span;

define_id! {
    /// An entry of [`Module::definitions`](super::Module::definitions).
    pub struct DefinitionId;
}

define_id! {
    /// An entry of [`Module::pointees`](super::Module::pointees).
    pub struct PointeeId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type of instructions without a result. No operand, member or variable has it.
    Void,
    Scalar(Scalar),
    /// Any number of lanes from 1 up.
    Vector(Scalar, u32),
    /// An address, as wide in memory as `usize`. It may be null.
    ///
    /// A load or a store may access any type through any pointer. The pointee is only what the source
    /// declared, for interfaces that the host sees; logical pointers have none.
    ///
    /// A pointer in [`Space::Private`] is *generic*: it may point into any memory.
    Pointer(Space, Option<PointeeId>),
    Defined(DefinitionId),
}

impl Type {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const GENERIC: Self = Self::Pointer(Space::Private, None);
    pub const U32: Self = Self::unsigned(32);

    pub const fn unsigned(bits: u16) -> Self {
        Self::Scalar(Scalar::Int { bits, signed: false })
    }

    /// The scalar itself, or the type of a vector's lanes.
    pub fn lane(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) => Some(scalar),
            _ => None,
        }
    }

    /// The type of the same shape with other lanes.
    pub fn with_lane(self, lane: Scalar) -> Self {
        match self {
            Self::Vector(_, lanes) => Self::Vector(lane, lanes),
            _ => Self::Scalar(lane),
        }
    }

    /// `None` unless this is a pointer.
    pub fn space(self) -> Option<Space> {
        match self {
            Self::Pointer(space, _) => Some(space),
            _ => None,
        }
    }

    /// Whether the two are the same apart from what a pointer is declared to point to.
    pub fn is_like(self, other: Self) -> bool {
        self == other || self.space().is_some_and(|space| other.space() == Some(space))
    }

    /// Whether this is a float, or a vector of them.
    pub fn is_float(self) -> bool {
        matches!(self.lane(), Some(Scalar::Float { .. }))
    }

    /// Whether this is a signed integer, or a vector of them.
    pub fn is_signed(self) -> bool {
        matches!(self.lane(), Some(Scalar::Int { signed: true, .. }))
    }

    /// Whether devices have atomic instructions for this.
    pub fn is_atomic(self) -> bool {
        matches!(self, Self::Scalar(Scalar::Int { bits: 32 | 64, .. } | Scalar::Float { bits: 32 | 64 }))
    }

    /// Whether one machine register holds this: a pointer, or up to four lanes of up to 64 bits.
    pub fn is_native(self) -> bool {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, 2..=4) => scalar.bits() <= 64,
            Self::Pointer(..) => true,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    Array {
        element: Type,
        length: u32,
        stride: u64,
    },
    /// The last member of a buffer, or a bindless array of descriptors, or an array with a specialized length.
    RuntimeArray {
        element: Type,
        stride: u64,
    },
    /// Members do not overlap, but their offsets need not ascend.
    Struct(Record),
    /// Every member is at offset 0. If `exclusive`, a program reads only the member that it last wrote.
    Union {
        record: Record,
        exclusive: bool,
    },
    /// Such a value counts as one byte, so that arrays of them are indexed like any other.
    Opaque(Opaque),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    pub name: String,
    pub members: Vec<Member>,
    /// Includes padding, but no runtime array.
    pub size: u64,
    pub alignment: u64,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub name: String,
    pub ty: Type,
    pub offset: u64,
    pub span: Span,
}
