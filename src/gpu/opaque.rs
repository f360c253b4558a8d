//! The types whose values only the device understands: images and samplers.

use rspirv::spirv::{self, AccessQualifier, Dim, Op};

use super::Scalar;
use crate::named::named_enum;

pub struct OpaqueRow {
    /// For messages.
    pub description: &'static str,
    pub argument: OpaqueArgument,
    pub opcode: Op,
}

/// What the field of `std.lang.Type.Spirv` that makes an opaque type holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OpaqueArgument {
    None,
    ImageOptions,
    /// An image type whose usage is `.sampled`.
    ImageType,
}

named_enum! {
    /// The names are those of the fields of `std.lang.Type.Spirv`.
    pub enum OpaqueKind: OpaqueRow {
        Sampler "sampler" => {
            OpaqueRow { description: "sampler", argument: OpaqueArgument::None, opcode: Op::TypeSampler }
        },
        Image "image" => {
            OpaqueRow { description: "image", argument: OpaqueArgument::ImageOptions, opcode: Op::TypeImage }
        },
        SampledImage "sampled_image" => OpaqueRow {
            description: "sampled image",
            argument: OpaqueArgument::ImageType,
            opcode: Op::TypeSampledImage,
        },
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    pub kind: OpaqueKind,
    /// What the kind's argument describes, if it takes one.
    pub image: Option<Image>,
}

impl Opaque {
    pub fn is_storage_image(self) -> bool {
        self.image.is_some_and(|image| image.usage == ImageUsage::Storage)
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
    }
}

pub struct FormatRow {
    /// The 32-bit type in which a shader sees a channel.
    pub channel: Scalar,
    pub format: spirv::ImageFormat,
}

const fn format(channel: Scalar, format: spirv::ImageFormat) -> FormatRow {
    FormatRow { channel, format }
}

named_enum! {
    pub enum ImageFormat: FormatRow {
        Unknown "unknown" => format(Scalar::U32, spirv::ImageFormat::Unknown),
        Rgba32f "rgba32f" => format(Scalar::F32, spirv::ImageFormat::Rgba32f),
        Rgba32i "rgba32i" => format(Scalar::I32, spirv::ImageFormat::Rgba32i),
        Rgba32u "rgba32u" => format(Scalar::U32, spirv::ImageFormat::Rgba32ui),
        Rgba16f "rgba16f" => format(Scalar::F32, spirv::ImageFormat::Rgba16f),
        Rgba16i "rgba16i" => format(Scalar::I32, spirv::ImageFormat::Rgba16i),
        Rgba16u "rgba16u" => format(Scalar::U32, spirv::ImageFormat::Rgba16ui),
        Rgba8Unorm "rgba8unorm" => format(Scalar::F32, spirv::ImageFormat::Rgba8),
        Rgba8Snorm "rgba8snorm" => format(Scalar::F32, spirv::ImageFormat::Rgba8Snorm),
        Rgba8i "rgba8i" => format(Scalar::I32, spirv::ImageFormat::Rgba8i),
        Rgba8u "rgba8u" => format(Scalar::U32, spirv::ImageFormat::Rgba8ui),
        R32f "r32f" => format(Scalar::F32, spirv::ImageFormat::R32f),
        R32i "r32i" => format(Scalar::I32, spirv::ImageFormat::R32i),
        R32u "r32u" => format(Scalar::U32, spirv::ImageFormat::R32ui),
    }
}
