//! The formats of texels and of vertex inputs.

/// The channels of a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum TexelFormat {
    /// Four bytes, which a shader sees as floats from 0 to 1.
    Rgba8Unorm,
    /// Four `f32`.
    Rgba32Float,
    /// Four `u32`.
    Rgba32Uint,
    /// One `f32`.
    R32Float,
    /// One `u32`.
    R32Uint,
    /// One `i32`.
    R32Sint,
    /// One `f32` from 0 to 1, for [`Filter::Compare`](super::Filter::Compare).
    Depth32Float,
    /// Four `i32`.
    Rgba32Sint,
    /// Four `f16`.
    Rgba16Float,
    /// Four `u16`.
    Rgba16Uint,
    /// Four `i16`.
    Rgba16Sint,
    /// Four signed bytes, which a shader sees as floats from -1 to 1.
    Rgba8Snorm,
    /// Four `u8`.
    Rgba8Uint,
    /// Four `i8`.
    Rgba8Sint,
    /// Four `u16`, which a shader sees as floats from 0 to 1.
    Rgba16Unorm,
    /// Four `i16`, which a shader sees as floats from -1 to 1.
    Rgba16Snorm,
    /// Two `u8`, which a shader sees as floats from 0 to 1.
    Rg8Unorm,
    /// Two `i8`, which a shader sees as floats from -1 to 1.
    Rg8Snorm,
    /// Two `u8`.
    Rg8Uint,
    /// Two `i8`.
    Rg8Sint,
    /// Two `u16`, which a shader sees as floats from 0 to 1.
    Rg16Unorm,
    /// Two `i16`, which a shader sees as floats from -1 to 1.
    Rg16Snorm,
    /// Two `f16`.
    Rg16Float,
    /// Two `u16`.
    Rg16Uint,
    /// Two `i16`.
    Rg16Sint,
    /// Two `f32`.
    Rg32Float,
    /// Two `u32`.
    Rg32Uint,
    /// Two `i32`.
    Rg32Sint,
    /// One `u8`, which a shader sees as a float from 0 to 1.
    R8Unorm,
    /// One `i8`, which a shader sees as a float from -1 to 1.
    R8Snorm,
    /// One `u8`.
    R8Uint,
    /// One `i8`.
    R8Sint,
    /// One `u16`, which a shader sees as a float from 0 to 1.
    R16Unorm,
    /// One `i16`, which a shader sees as a float from -1 to 1.
    R16Snorm,
    /// One `f16`.
    R16Float,
    /// One `u16`.
    R16Uint,
    /// One `i16`.
    R16Sint,
    /// One `u64`.
    R64Uint,
    /// One `i64`.
    R64Sint,
    /// One word of 10, 10, 10 and 2 bits from the lowest, which a shader sees as floats from 0 to 1.
    Rgb10A2Unorm,
    /// One word of 10, 10, 10 and 2 bits from the lowest.
    Rgb10A2Uint,
    /// One word of three floats without signs, of 11, 11 and 10 bits from the lowest.
    Rg11B10Float,
}

/// What the bits of one channel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub enum Channel {
    Float,
    Unsigned,
    Signed,
    /// Integers that stand for the floats from 0, or from -1, to 1.
    Unorm,
    Snorm,
}

/// So many channels of so many bytes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Lanes {
    pub channel: Channel,
    pub bytes: usize,
    pub count: usize,
}

/// Each format with its name in SPIR-V, and its lanes. A packed one has a single lane of bits.
const FORMATS: [(TexelFormat, &str, Channel, usize, usize); 42] = [
    (TexelFormat::Rgba8Unorm, "Rgba8", Channel::Unorm, 1, 4),
    (TexelFormat::Rgba8Snorm, "Rgba8Snorm", Channel::Snorm, 1, 4),
    (TexelFormat::Rgba8Uint, "Rgba8ui", Channel::Unsigned, 1, 4),
    (TexelFormat::Rgba8Sint, "Rgba8i", Channel::Signed, 1, 4),
    (TexelFormat::Rgba16Float, "Rgba16f", Channel::Float, 2, 4),
    (TexelFormat::Rgba16Uint, "Rgba16ui", Channel::Unsigned, 2, 4),
    (TexelFormat::Rgba16Sint, "Rgba16i", Channel::Signed, 2, 4),
    (TexelFormat::Rgba32Float, "Rgba32f", Channel::Float, 4, 4),
    (TexelFormat::Rgba32Uint, "Rgba32ui", Channel::Unsigned, 4, 4),
    (TexelFormat::Rgba32Sint, "Rgba32i", Channel::Signed, 4, 4),
    (TexelFormat::R32Float, "R32f", Channel::Float, 4, 1),
    (TexelFormat::R32Uint, "R32ui", Channel::Unsigned, 4, 1),
    (TexelFormat::R32Sint, "R32i", Channel::Signed, 4, 1),
    (TexelFormat::Depth32Float, "", Channel::Float, 4, 1),
    (TexelFormat::Rgba16Unorm, "Rgba16", Channel::Unorm, 2, 4),
    (TexelFormat::Rgba16Snorm, "Rgba16Snorm", Channel::Snorm, 2, 4),
    (TexelFormat::Rg8Unorm, "Rg8", Channel::Unorm, 1, 2),
    (TexelFormat::Rg8Snorm, "Rg8Snorm", Channel::Snorm, 1, 2),
    (TexelFormat::Rg8Uint, "Rg8ui", Channel::Unsigned, 1, 2),
    (TexelFormat::Rg8Sint, "Rg8i", Channel::Signed, 1, 2),
    (TexelFormat::Rg16Unorm, "Rg16", Channel::Unorm, 2, 2),
    (TexelFormat::Rg16Snorm, "Rg16Snorm", Channel::Snorm, 2, 2),
    (TexelFormat::Rg16Float, "Rg16f", Channel::Float, 2, 2),
    (TexelFormat::Rg16Uint, "Rg16ui", Channel::Unsigned, 2, 2),
    (TexelFormat::Rg16Sint, "Rg16i", Channel::Signed, 2, 2),
    (TexelFormat::Rg32Float, "Rg32f", Channel::Float, 4, 2),
    (TexelFormat::Rg32Uint, "Rg32ui", Channel::Unsigned, 4, 2),
    (TexelFormat::Rg32Sint, "Rg32i", Channel::Signed, 4, 2),
    (TexelFormat::R8Unorm, "R8", Channel::Unorm, 1, 1),
    (TexelFormat::R8Snorm, "R8Snorm", Channel::Snorm, 1, 1),
    (TexelFormat::R8Uint, "R8ui", Channel::Unsigned, 1, 1),
    (TexelFormat::R8Sint, "R8i", Channel::Signed, 1, 1),
    (TexelFormat::R16Unorm, "R16", Channel::Unorm, 2, 1),
    (TexelFormat::R16Snorm, "R16Snorm", Channel::Snorm, 2, 1),
    (TexelFormat::R16Float, "R16f", Channel::Float, 2, 1),
    (TexelFormat::R16Uint, "R16ui", Channel::Unsigned, 2, 1),
    (TexelFormat::R16Sint, "R16i", Channel::Signed, 2, 1),
    (TexelFormat::R64Uint, "R64ui", Channel::Unsigned, 8, 1),
    (TexelFormat::R64Sint, "R64i", Channel::Signed, 8, 1),
    (TexelFormat::Rgb10A2Unorm, "Rgb10A2", Channel::Unsigned, 4, 1),
    (TexelFormat::Rgb10A2Uint, "Rgb10a2ui", Channel::Unsigned, 4, 1),
    (TexelFormat::Rg11B10Float, "R11fG11fB10f", Channel::Unsigned, 4, 1),
];

impl Lanes {
    pub fn size(self) -> usize {
        self.bytes * self.count
    }
}

impl TexelFormat {
    /// The bytes in a texel.
    pub fn size(self) -> usize {
        self.lanes().size()
    }

    pub(crate) fn lanes(self) -> Lanes {
        let &(_, _, channel, bytes, count) = FORMATS.iter().find(|row| row.0 == self).expect("every format has a row");
        Lanes { channel, bytes, count }
    }

    /// Whether its channels share bytes.
    pub(crate) fn is_packed(self) -> bool {
        matches!(self, Self::Rgb10A2Unorm | Self::Rgb10A2Uint | Self::Rg11B10Float)
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        FORMATS.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// The format of 32-bit channels that has room for so many.
    pub(crate) fn wide(channel: Channel, count: usize) -> Self {
        let lanes = Lanes { channel, bytes: 4, count: if count == 1 { 1 } else { 4 } };
        FORMATS.iter().map(|row| row.0).find(|format| format.lanes() == lanes).unwrap_or(Self::Rgba32Float)
    }
}
