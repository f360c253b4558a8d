//! Rays to trace, and the scenes that they are traced through.

/// A launch of a ray generation shader.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Rays {
    pub size: [u32; 3],
    /// Each goes to the table of its stage, in this order. There is one for ray generation.
    pub groups: Vec<ShaderGroup>,
}

/// One entry of a shader binding table.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct ShaderGroup {
    /// Positions among the shaders: one alone, or for a hit group at most one of each of its three stages.
    pub shaders: Vec<usize>,
    /// What they see as their shader record.
    pub record: Vec<u8>,
}

/// An acceleration structure.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Structure {
    pub instances: Vec<Instance>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Instance {
    /// Three rows of four, from the object's space to the world's.
    pub transform: [f32; 12],
    /// Below 2^24, as the hit group is.
    pub custom_index: u32,
    pub hit_group: u32,
    pub mask: u8,
    /// Vulkan lets one instance have only one kind.
    pub kind: PrimitiveKind,
    /// At least one.
    pub geometries: Vec<Shapes>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub enum PrimitiveKind {
    Triangles,
    /// Each is its least corner, and then its greatest.
    Boxes,
}

/// One geometry of an instance.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Shapes {
    /// Whole primitives, as points of three coordinates.
    pub coordinates: Vec<f32>,
    pub is_opaque: bool,
}

impl PrimitiveKind {
    /// How many one primitive has.
    pub fn coordinates(self) -> usize {
        match self {
            Self::Triangles => 9,
            Self::Boxes => 6,
        }
    }
}
