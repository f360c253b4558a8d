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

/// Each format with its name in SPIR-V, and its lanes.
const FORMATS: [(TexelFormat, &str, Channel, usize, usize); 14] = [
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

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        FORMATS.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// The format of 32-bit channels that has room for so many.
    pub(crate) fn wide(channel: Channel, count: usize) -> Self {
        let lanes = Lanes { channel, bytes: 4, count: if count == 1 { 1 } else { 4 } };
        FORMATS.iter().map(|row| row.0).find(|format| format.lanes() == lanes).unwrap_or(Self::Rgba32Float)
    }
}
