//! Describes work for a device, in terms that both APIs share.

use std::time::Duration;

use super::{DeviceError, Result, Structure, TexelFormat};
use crate::spirv::reflect::{Reflection, Stage};
use crate::spirv::{Module, StorageClass};

/// An entry point of a module.
#[derive(Clone, Copy, Debug)]
pub struct Shader<'a> {
    /// A valid module.
    pub module: &'a Module,
    /// The entry point's name.
    pub entry_point: &'a str,
}

/// Everything that shaders read and write, other than vertices and the image that they draw on.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Inputs {
    /// Each with its set and binding, if it has one. Several at one binding make an array.
    ///
    /// On OpenCL these are the kernel's arguments, in order.
    pub resources: Vec<(Option<(u32, u32)>, Resource)>,
    /// The bytes of the push constant block.
    pub push_constants: Vec<u8>,
    /// The id and the bytes of each specialization constant to set.
    pub specialization: Vec<(u32, Vec<u8>)>,
    /// Device addresses to fill in before running. Vulkan only.
    pub addresses: Vec<Address>,
    /// How long to wait for the device.
    pub timeout: Duration,
    /// The acceleration structures, each with its set and binding. Several at one binding make an array.
    pub(crate) structures: Vec<((u32, u32), Structure)>,
}

/// Memory or state that a shader uses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub enum Resource {
    /// A uniform or storage buffer, or an OpenCL pointer to global or constant memory.
    Buffer(Vec<u8>),
    /// A storage or sampled image, a subpass input, or the texels of a texel buffer. The filter applies if it is combined with a sampler.
    Image(Image, Filter),
    /// A sampler with normalised coordinates, which clamps to the edge.
    Sampler(Filter),
    /// An OpenCL argument that is passed by value.
    Value(Vec<u8>),
    /// An OpenCL pointer to so many bytes of local memory.
    Local(usize),
}

/// How a sampler reads between texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Filter {
    /// The closest texel.
    Nearest,
    /// A blend of the closest four.
    Linear,
    /// 1 if the shader's reference is at most the closest depth, and otherwise 0. Vulkan only.
    Compare,
}

/// A two-dimensional image.
///
/// For a Vulkan shader that declares layers, slices or the faces of cubes, it holds them one below another, as
/// squares or, in one dimension, as rows. A multisampled image has four samples, all zero, and is not read back.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Image {
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// What a texel is.
    pub format: TexelFormat,
    /// Row after row from the top, without padding.
    pub bytes: Vec<u8>,
}

/// Where to store the 64-bit device address of a byte of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Address {
    /// The position among the resources of the buffer to store it in; `None` for the push constants.
    pub holder: Option<usize>,
    /// Where in the holder.
    pub offset: usize,
    /// The position among the resources of the buffer that it points into.
    pub buffer: usize,
    /// Where in that buffer it points.
    pub target_offset: u64,
}

/// One draw call.
#[derive(Clone, Debug)]
pub struct Draw<'a> {
    /// A fragment shader, after a mesh shader and perhaps a task shader, or after a vertex shader and perhaps the two
    /// tessellation stages and a geometry shader. Where entry points of a module share a name, each use of it takes
    /// the next of them.
    pub shaders: &'a [Shader<'a>],
    /// What to draw.
    pub geometry: Geometry<'a>,
    /// Whether nearer fragments hide farther ones.
    pub tests_depth: bool,
}

/// Where triangles come from.
#[derive(Clone, Copy, Debug)]
pub enum Geometry<'a> {
    /// So many vertices, and the attributes at locations 0, 1 and so on. They go three to a triangle, unless a
    /// tessellation's patch or a geometry shader's input has another number.
    Vertices(u32, &'a [VertexAttribute<'a>]),
    /// So many task or mesh workgroups.
    Meshes([u32; 3]),
}

/// One input of a vertex shader, for every vertex.
#[derive(Clone, Copy, Debug)]
pub struct VertexAttribute<'a> {
    /// How many floats each vertex has: 1 to 4.
    pub components: u32,
    /// Vertex after vertex.
    pub values: &'a [f32],
}

impl Default for Inputs {
    fn default() -> Self {
        let (resources, push_constants, specialization, addresses, structures) = Default::default();
        Self { resources, push_constants, specialization, addresses, timeout: Duration::from_secs(60), structures }
    }
}

impl Inputs {
    /// Adds a resource at a set and a binding, and returns its position.
    pub fn bind(&mut self, set: u32, binding: u32, resource: Resource) -> usize {
        self.resources.push((Some((set, binding)), resource));
        self.resources.len() - 1
    }

    /// Adds a kernel argument, or a buffer that is reached only by its address, and returns its position.
    pub fn push(&mut self, resource: Resource) -> usize {
        self.resources.push((None, resource));
        self.resources.len() - 1
    }

    /// The contents of the resource at a position. Empty for one that has none.
    pub fn bytes(&self, position: usize) -> &[u8] {
        match &self.resources[position].1 {
            Resource::Buffer(bytes) | Resource::Value(bytes) | Resource::Image(Image { bytes, .. }, _) => bytes,
            Resource::Sampler(_) | Resource::Local(_) => &[],
        }
    }

    pub(super) fn check_sizes(&self) -> Result<()> {
        for (_, resource) in &self.resources {
            match resource {
                Resource::Buffer(bytes) if bytes.is_empty() => {
                    return Err(DeviceError::Mismatch("a buffer cannot be empty".into()));
                }
                Resource::Image(image, _) => image.check_size()?,
                _ => {}
            }
        }
        let length = |position: usize| match self.resources.get(position) {
            Some((_, Resource::Buffer(bytes))) => bytes.len(),
            _ => 0,
        };
        let fits = |address: &Address| {
            length(address.buffer) > 0
                && address.offset.saturating_add(8) <= address.holder.map_or(self.push_constants.len(), length)
        };
        if !self.addresses.iter().all(fits) {
            return Err(DeviceError::Mismatch(
                "an address must be that of a buffer, and fit where it is stored".into(),
            ));
        }
        Ok(())
    }
}

impl Image {
    /// An image whose bytes are all zero.
    pub fn blank(width: u32, height: u32, format: TexelFormat) -> Self {
        Self { width, height, format, bytes: vec![0; width as usize * height as usize * format.size()] }
    }

    /// The bytes of one texel.
    pub fn texel(&self, x: u32, y: u32) -> &[u8] {
        &self.bytes[(y as usize * self.width as usize + x as usize) * self.format.size()..][..self.format.size()]
    }

    pub(super) fn check_size(&self) -> Result<()> {
        let size = u128::from(self.width) * u128::from(self.height) * self.format.size() as u128;
        if size == 0 || size != self.bytes.len() as u128 {
            return Err(DeviceError::Mismatch(format!(
                "{} bytes are not an image of {} by {} texels",
                self.bytes.len(),
                self.width,
                self.height
            )));
        }
        Ok(())
    }
}

impl Shader<'_> {
    pub(super) fn stage<'r>(&self, reflection: &'r Reflection) -> Result<&'r Stage> {
        let stage = reflection.entry_points.iter().find(|stage| stage.name == self.entry_point);
        stage.ok_or_else(|| DeviceError::Mismatch(format!("the module has no entry point '{}'", self.entry_point)))
    }

    pub(super) fn c_name(&self) -> std::ffi::CString {
        std::ffi::CString::new(self.entry_point).unwrap_or_default()
    }
}

/// Fails if a stage's variables need more workgroup memory than `limit`, beside `given` bytes.
pub(super) fn check_workgroup_memory(reflection: &Reflection, stage: &Stage, given: u64, limit: u64) -> Result<()> {
    let sizes = stage.variables_in(StorageClass::Workgroup).map(|variable| reflection[variable.ty].size);
    let needed = sizes.fold(given, u64::saturating_add);
    if needed > limit {
        let message = format!("the device allows {limit} bytes of workgroup memory, and this needs {needed}");
        return Err(DeviceError::Unsupported(message));
    }
    Ok(())
}
