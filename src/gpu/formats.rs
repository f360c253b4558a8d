//! The formats that a storage image can declare.

use rspirv::spirv::ImageFormat as Spirv;

use super::Scalar;
use crate::named::named_enum;

pub struct FormatRow {
    /// The type in which a shader sees a channel.
    pub channel: Scalar,
    pub format: Spirv,
}

const fn format(channel: Scalar, format: Spirv) -> FormatRow {
    FormatRow { channel, format }
}

named_enum! {
    pub enum ImageFormat: FormatRow {
        Unknown "unknown" => format(Scalar::U32, Spirv::Unknown),
        Rgba32f "rgba32f" => format(Scalar::F32, Spirv::Rgba32f),
        Rgba32i "rgba32i" => format(Scalar::I32, Spirv::Rgba32i),
        Rgba32u "rgba32u" => format(Scalar::U32, Spirv::Rgba32ui),
        Rgba16f "rgba16f" => format(Scalar::F32, Spirv::Rgba16f),
        Rgba16i "rgba16i" => format(Scalar::I32, Spirv::Rgba16i),
        Rgba16u "rgba16u" => format(Scalar::U32, Spirv::Rgba16ui),
        Rgba8Unorm "rgba8unorm" => format(Scalar::F32, Spirv::Rgba8),
        Rgba8Snorm "rgba8snorm" => format(Scalar::F32, Spirv::Rgba8Snorm),
        Rgba8i "rgba8i" => format(Scalar::I32, Spirv::Rgba8i),
        Rgba8u "rgba8u" => format(Scalar::U32, Spirv::Rgba8ui),
        R32f "r32f" => format(Scalar::F32, Spirv::R32f),
        R32i "r32i" => format(Scalar::I32, Spirv::R32i),
        R32u "r32u" => format(Scalar::U32, Spirv::R32ui),

        /// Only the library has a name for this and the rest.
        Rg32f "rg32f" => format(Scalar::F32, Spirv::Rg32f),
        Rg32i "rg32i" => format(Scalar::I32, Spirv::Rg32i),
        Rg32u "rg32u" => format(Scalar::U32, Spirv::Rg32ui),
        Rgba16Unorm "rgba16unorm" => format(Scalar::F32, Spirv::Rgba16),
        Rgba16Snorm "rgba16snorm" => format(Scalar::F32, Spirv::Rgba16Snorm),
        Rg16f "rg16f" => format(Scalar::F32, Spirv::Rg16f),
        Rg16i "rg16i" => format(Scalar::I32, Spirv::Rg16i),
        Rg16u "rg16u" => format(Scalar::U32, Spirv::Rg16ui),
        Rg16Unorm "rg16unorm" => format(Scalar::F32, Spirv::Rg16),
        Rg16Snorm "rg16snorm" => format(Scalar::F32, Spirv::Rg16Snorm),
        R16f "r16f" => format(Scalar::F32, Spirv::R16f),
        R16i "r16i" => format(Scalar::I32, Spirv::R16i),
        R16u "r16u" => format(Scalar::U32, Spirv::R16ui),
        R16Unorm "r16unorm" => format(Scalar::F32, Spirv::R16),
        R16Snorm "r16snorm" => format(Scalar::F32, Spirv::R16Snorm),
        Rg8i "rg8i" => format(Scalar::I32, Spirv::Rg8i),
        Rg8u "rg8u" => format(Scalar::U32, Spirv::Rg8ui),
        Rg8Unorm "rg8unorm" => format(Scalar::F32, Spirv::Rg8),
        Rg8Snorm "rg8snorm" => format(Scalar::F32, Spirv::Rg8Snorm),
        R8i "r8i" => format(Scalar::I32, Spirv::R8i),
        R8u "r8u" => format(Scalar::U32, Spirv::R8ui),
        R8Unorm "r8unorm" => format(Scalar::F32, Spirv::R8),
        R8Snorm "r8snorm" => format(Scalar::F32, Spirv::R8Snorm),
        Rgb10a2u "rgb10a2u" => format(Scalar::U32, Spirv::Rgb10a2ui),
        Rgb10a2Unorm "rgb10a2unorm" => format(Scalar::F32, Spirv::Rgb10A2),
        Rg11b10f "rg11b10f" => format(Scalar::F32, Spirv::R11fG11fB10f),
        R64i "r64i" => format(Scalar::I64, Spirv::R64i),
        R64u "r64u" => format(Scalar::U64, Spirv::R64ui),
    }
}
