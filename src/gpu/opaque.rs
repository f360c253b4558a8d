//! The types whose values only the device understands, such as images and samplers.

use rspirv::spirv::{AccessQualifier, CooperativeMatrixUse, Dim, Op};

use super::{ImageFormat, Scalar};
use crate::named::named_enum;

pub struct OpaqueRow {
    /// For messages.
    pub description: &'static str,
    pub argument: OpaqueArgument,
    /// Whether its values come from descriptors. A shader keeps any other in variables of its own.
    pub is_handle: bool,
    pub opcode: Op,
}

/// What it takes to make an opaque type of a kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OpaqueArgument {
    None,
    ImageOptions,
    /// An image type whose usage is `.sampled`.
    ImageType,
    MatrixOptions,
}

const fn handle(description: &'static str, argument: OpaqueArgument, opcode: Op) -> OpaqueRow {
    OpaqueRow { description, argument, is_handle: true, opcode }
}

named_enum! {
    /// The first three names are those of the fields of `std.lang.Type.Spirv`. Only the library makes the others.
    pub enum OpaqueKind: OpaqueRow {
        Sampler "sampler" => handle("sampler", OpaqueArgument::None, Op::TypeSampler),
        Image "image" => handle("image", OpaqueArgument::ImageOptions, Op::TypeImage),
        SampledImage "sampled_image" => handle("sampled image", OpaqueArgument::ImageType, Op::TypeSampledImage),
        AccelerationStructure "acceleration_structure" => {
            handle("acceleration structure", OpaqueArgument::None, Op::TypeAccelerationStructureKHR)
        },
        RayQuery "ray_query" => {
            OpaqueRow { is_handle: false, ..handle("ray query", OpaqueArgument::None, Op::TypeRayQueryKHR) }
        },
        CooperativeMatrix "cooperative_matrix" => OpaqueRow {
            is_handle: false,
            ..handle("cooperative matrix", OpaqueArgument::MatrixOptions, Op::TypeCooperativeMatrixKHR)
        },
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    pub kind: OpaqueKind,
    /// What the kind's argument describes, if it takes one.
    pub image: Option<Image>,
    pub matrix: Option<CooperativeMatrix>,
}

impl Opaque {
    pub fn plain(kind: OpaqueKind) -> Self {
        Self { kind, image: None, matrix: None }
    }

    /// Whether it is an image or a texel buffer that shaders may write.
    pub fn is_storage_image(self) -> bool {
        self.image
            .is_some_and(|image| image.usage == ImageUsage::Storage && image.dimensions != ImageDimensions::Subpass)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    /// `None` on OpenCL.
    pub texel: Option<Scalar>,
    pub usage: ImageUsage,
    pub format: ImageFormat,
    pub dimensions: ImageDimensions,
    pub depth: ImageDepth,
    pub access: ImageAccess,
    pub arrayed: bool,
    pub multisampled: bool,
}

named_enum! {
    /// The row is the operand of `OpTypeImage`.
    pub enum ImageUsage: u32 {
        Unknown "unknown" => 0,
        Sampled "sampled" => 1,
        Storage "storage" => 2,
    }
}

named_enum! {
    /// The row is the operand of `OpTypeImage`.
    pub enum ImageDepth: u32 {
        Unknown "unknown" => 2,
        Depth "depth" => 1,
        NotDepth "not_depth" => 0,
    }
}

named_enum! {
    /// The row is what OpenCL is told.
    pub enum ImageAccess: AccessQualifier {
        Unknown "unknown" => AccessQualifier::ReadOnly,
        ReadOnly "read_only" => AccessQualifier::ReadOnly,
        WriteOnly "write_only" => AccessQualifier::WriteOnly,
        ReadWrite "read_write" => AccessQualifier::ReadWrite,
    }
}

pub struct DimensionsRow {
    /// The lanes of a coordinate, and of a size, without a layer.
    pub axes: u32,
    pub extents: u32,
    pub dim: Dim,
}

named_enum! {
    pub enum ImageDimensions: DimensionsRow {
        One "1d" => DimensionsRow { axes: 1, extents: 1, dim: Dim::Dim1D },
        Two "2d" => DimensionsRow { axes: 2, extents: 2, dim: Dim::Dim2D },
        Three "3d" => DimensionsRow { axes: 3, extents: 3, dim: Dim::Dim3D },
        Cube "cube" => DimensionsRow { axes: 3, extents: 2, dim: Dim::DimCube },
        /// Zig has no name for this and the next.
        Buffer "buffer" => DimensionsRow { axes: 1, extents: 1, dim: Dim::DimBuffer },
        Subpass "subpass" => DimensionsRow { axes: 2, extents: 2, dim: Dim::DimSubpassData },
    }
}

/// A matrix whose items are spread over the invocations of a subgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CooperativeMatrix {
    pub item: Scalar,
    pub rows: u16,
    pub columns: u16,
    pub role: MatrixRole,
}

named_enum! {
    pub enum MatrixRole: CooperativeMatrixUse {
        Left "left" => CooperativeMatrixUse::MatrixAKHR,
        Right "right" => CooperativeMatrixUse::MatrixBKHR,
        Accumulator "accumulator" => CooperativeMatrixUse::MatrixAccumulatorKHR,
    }
}
