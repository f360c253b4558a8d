//! A draw call with all that the command line can ask of one, and what a run is watched for.

use std::time::Duration;

use super::{Channel, Draw, Geometry, Image, Lanes, VertexAttribute};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Scene {
    pub primitives: Primitives,
    pub attributes: Vec<Attribute>,
    pub size: [u32; 2],
    /// By location. Each is drawn over, and read back.
    pub colours: Vec<Option<Image>>,
    /// Present if the depths are to be read back.
    pub depth: Option<Image>,
    pub tests_depth: bool,
    /// The only pixel to draw.
    pub pixel: Option<[u32; 2]>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub enum Primitives {
    Vertices(u32),
    Meshes([u32; 3]),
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

impl Scene {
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
        let (size, colours) = ([target.width, target.height], vec![Some(target.clone())]);
        Self { primitives, attributes, size, colours, depth: None, tests_depth: draw.tests_depth, pixel: None }
    }
}
