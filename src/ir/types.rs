//! The types of the IR. Those that passes invent are self-describing, so that passes share no mutable table.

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
pub enum Scalar {
    Bool,
    /// Any width from 1 bit up.
    Int {
        bits: u16,
        signed: bool,
    },
    /// 16, 32 or 64 bits.
    Float {
        bits: u16,
    },
}

impl Scalar {
    pub fn bits(self) -> u16 {
        match self {
            Self::Bool => 1,
            Self::Int { bits, .. } | Self::Float { bits } => bits,
        }
    }

    /// The bytes that one of these takes in memory, alone or as a lane of a vector.
    pub fn size(self) -> u64 {
        match self {
            Self::Bool => 1,
            Self::Int { bits, .. } | Self::Float { bits } => {
                let bytes = u64::from(bits).div_ceil(8);
                if bytes <= 16 { bytes.next_power_of_two() } else { bytes.next_multiple_of(16) }
            }
        }
    }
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
    /// declared, for interfaces that the host sees; private pointers have none.
    Pointer(Space, Option<PointeeId>),
    Defined(DefinitionId),
}

impl Type {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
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

    pub fn is_float(self) -> bool {
        matches!(self.lane(), Some(Scalar::Float { .. }))
    }

    pub fn is_signed(self) -> bool {
        matches!(self.lane(), Some(Scalar::Int { signed: true, .. }))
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

/// Where a pointer points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// Memory of one invocation: locals, container-level variables and constants.
    Private,
    Input,
    Output,
    Uniform,
    PushConstant,
    StorageBuffer,
    PhysicalStorageBuffer,
    /// Images and samplers, and OpenCL's constant memory.
    Constant,
    Workgroup,
    /// OpenCL's global memory.
    CrossWorkgroup,
}

impl Space {
    /// Whether the host sees this memory, so that types in it need explicit offsets.
    pub fn is_buffer(self) -> bool {
        matches!(self, Self::Uniform | Self::PushConstant | Self::StorageBuffer | Self::PhysicalStorageBuffer)
    }

    /// The name of the address space in the source.
    pub fn name(self) -> &'static str {
        match self {
            Self::Private => "generic",
            Self::Input => "input",
            Self::Output => "output",
            Self::Uniform => "uniform",
            Self::PushConstant => "push_constant",
            Self::StorageBuffer => "storage_buffer",
            Self::PhysicalStorageBuffer => "physical_storage_buffer",
            Self::Constant => "constant",
            Self::Workgroup => "shared",
            Self::CrossWorkgroup => "global",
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
    /// The last member of a buffer, or a bindless array of images or samplers, whose stride is 1.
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
    /// Images and samplers count as one byte, so that arrays of them are indexed like any other.
    Image(Image),
    SampledImage(Type),
    Sampler,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    /// `None` on OpenCL.
    pub texel: Option<Scalar>,
    pub usage: ImageUsage,
    pub format: ImageFormat,
    pub dimensions: ImageDimensions,
    /// `None` if unknown.
    pub depth: Option<bool>,
    pub access: ImageAccess,
    pub arrayed: bool,
    pub multisampled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageUsage {
    Unknown,
    Sampled,
    Storage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageFormat {
    Unknown,
    Rgba32f,
    Rgba32i,
    Rgba32u,
    Rgba16f,
    Rgba16i,
    Rgba16u,
    Rgba8Unorm,
    Rgba8Snorm,
    Rgba8i,
    Rgba8u,
    R32f,
    R32i,
    R32u,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageDimensions {
    One,
    Two,
    Three,
    Cube,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageAccess {
    Unknown,
    ReadOnly,
    WriteOnly,
    ReadWrite,
}
