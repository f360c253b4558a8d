//! A draw call with all that the command line can ask of one, and what a run is watched for.

use std::time::Duration;

use super::{Channel, Draw, Geometry, Image, Lanes, VertexAttribute};
use crate::spirv::reflect::Stage;
use crate::spirv::{ExecutionMode, ExecutionModel};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Scene {
    pub primitives: Primitives,
    pub attributes: Vec<Attribute>,
    /// The vertices of a patch, if not as many as the control stage gives out.
    pub patch_size: Option<u32>,
    /// Of one layer.
    pub size: [u32; 2],
    /// Each target has so many, one below another. They are views if the shaders read the index of one.
    pub layers: u32,
    /// So many share the width.
    pub viewports: u32,
    /// By location. Each is drawn over, and read back.
    pub colours: Vec<Option<Image>>,
    /// Present if the depths are to be read back.
    pub depth: Option<Image>,
    pub tests_depth: bool,
    /// Whether the second source of location 0 says how much of the first covers what is there, in each channel.
    pub blends: bool,
    /// The only pixel to draw.
    pub pixel: Option<[u32; 2]>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub enum Primitives {
    Vertices(u32),
    Meshes([u32; 3]),
}

/// How vertices make primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Points,
    Lines,
    LinesWithNeighbours,
    Triangles,
    TrianglesWithNeighbours,
    /// Of so many vertices.
    Patches(u32),
}

/// One location of a vertex shader's inputs.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Attribute {
    pub location: u32,
    pub lanes: Lanes,
    /// Vertex after vertex, without padding.
    pub bytes: Vec<u8>,
}

/// Follows a run, and keeps what is learnt besides its results.
#[derive(Default)]
pub struct Observer<'a> {
    /// How often to run again and take the time. Each run starts from the same inputs.
    pub repeats: u32,
    /// Called once the driver has compiled, as far as it can be made to beforehand.
    pub on_start: Option<&'a mut dyn FnMut()>,
    pub times: Vec<Duration>,
    /// How many instructions one run took, which only the interpreter knows.
    pub instructions: Option<u64>,
    pub warnings: Vec<String>,
}

impl Observer<'_> {
    pub fn start(&mut self) {
        if let Some(on_start) = self.on_start.take() {
            on_start();
        }
    }
}

impl Topology {
    /// What the stages take in.
    pub fn of<'a>(stages: impl Iterator<Item = &'a Stage> + Clone, patch_size: Option<u32>) -> Self {
        let stage = |model| stages.clone().find(|stage| stage.model == Some(model));
        // Either stage of a tessellation may have the modes.
        let tessellation = [ExecutionModel::TessellationControl, ExecutionModel::TessellationEvaluation].map(stage);
        if tessellation.iter().any(Option::is_some) {
            let declared = tessellation.iter().flatten().find_map(|stage| stage.mode(ExecutionMode::OutputVertices));
            return Self::Patches(patch_size.or(declared).unwrap_or(3));
        }
        let inputs = [
            (ExecutionMode::InputPoints, Self::Points),
            (ExecutionMode::InputLines, Self::Lines),
            (ExecutionMode::InputLinesAdjacency, Self::LinesWithNeighbours),
            (ExecutionMode::InputTrianglesAdjacency, Self::TrianglesWithNeighbours),
        ];
        let Some(geometry) = stage(ExecutionModel::Geometry) else { return Self::Triangles };
        inputs.into_iter().find(|&(mode, _)| geometry.mode(mode).is_some()).map_or(Self::Triangles, |input| input.1)
    }

    /// How many one primitive has.
    pub fn vertices(self) -> u32 {
        match self {
            Self::Points => 1,
            Self::Lines => 2,
            Self::Triangles => 3,
            Self::LinesWithNeighbours => 4,
            Self::TrianglesWithNeighbours => 6,
            Self::Patches(count) => count,
        }
    }
}

impl Scene {
    /// One layer and one viewport, as yet with nothing to draw on.
    pub fn new(primitives: Primitives, attributes: Vec<Attribute>, size: [u32; 2]) -> Self {
        Self {
            primitives,
            attributes,
            patch_size: None,
            size,
            layers: 1,
            viewports: 1,
            colours: Vec::new(),
            depth: None,
            tests_depth: false,
            blends: false,
            pixel: None,
        }
    }

    pub fn of(draw: &Draw<'_>, target: &Image) -> Self {
        let attribute = |(location, attribute): (u32, &VertexAttribute<'_>)| Attribute {
            location,
            lanes: Lanes { channel: Channel::Float, bytes: 4, count: attribute.components as usize },
            bytes: attribute.values.iter().flat_map(|value| value.to_le_bytes()).collect(),
        };
        let (primitives, attributes) = match draw.geometry {
            Geometry::Vertices(count, given) => {
                (Primitives::Vertices(count), (0..).zip(given).map(attribute).collect())
            }
            Geometry::Meshes(groups) => (Primitives::Meshes(groups), Vec::new()),
        };
        let plain = Self::new(primitives, attributes, [target.width, target.height]);
        Self { colours: vec![Some(target.clone())], tests_depth: draw.tests_depth, ..plain }
    }
}
