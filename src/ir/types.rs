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
