//! What a module is built for: the triple, the SPIR-V version and the features.

mod features;
mod parse;

pub use parse::TargetError;

/// The API that consumes a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    /// Vulkan 1.0 and later.
    Vulkan,
    /// OpenGL 4.6.
    OpenGl,
    /// OpenCL 2.1 and later.
    OpenCl,
}

/// The rule that the offsets in buffers must follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BlockLayout {
    /// std140 for uniforms and std430 for the rest, which every device accepts.
    #[default]
    Standard,
    /// std430 everywhere, for devices with `uniformBufferStandardLayout`.
    Std430,
    /// Only the alignment of scalars, for devices with `scalarBlockLayout`.
    Scalar,
}

/// A part of the target that a module keeps to, for the sake of a layer between it and the driver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// All that the target has.
    #[default]
    Full,
    /// What wgpu loads as SPIR-V. It needs a target of Vulkan.
    WebGpu,
}

/// What a driver may do to float arithmetic outside the scopes of `@setFloatMode`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FloatMode {
    /// Fuse a product into the sum that uses it, but never reorder sums.
    #[default]
    Fused,
    /// Nothing: each operation rounds, and NaN, infinity and signed zero keep their rules.
    Strict,
    /// Anything that its API allows.
    Fast,
}

/// What to favour, and how much debug information to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimize {
    /// Keeps names and source lines.
    Debug,
    /// Optimises, and keeps names.
    Safe,
    /// Optimises for speed, and keeps names.
    #[default]
    Fast,
    /// Optimises, and keeps no names.
    Small,
}

/// A triple and a `-mcpu` value, checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub(crate) os: Os,
    /// The width of `usize`: 32 or 64.
    pub(crate) pointer_bits: u16,
    /// `n` in SPIR-V 1.`n`.
    pub(crate) minor_version: u8,
    /// `generic`, `opencl_v2` or `vulkan_v1_2`.
    pub(crate) cpu_model: &'static str,
    /// Zig's names of the features that are on, with every `v1_n` up to the version.
    pub(crate) enabled: Vec<&'static str>,
    /// Zig's names of the features that `-feature` forbids.
    pub(crate) forbidden: Vec<&'static str>,
}

impl Target {
    pub(crate) fn has_feature(&self, name: &str) -> bool {
        self.enabled.contains(&name)
    }

    /// Whether shaders use Vulkan's own memory model, and not GLSL's.
    pub(crate) fn has_vulkan_memory_model(&self) -> bool {
        self.os == Os::Vulkan && self.has_feature("vulkan_memory_model")
    }

    /// The same target, as `+vulkan_memory_model` would make it.
    pub(crate) fn with_vulkan_memory_model(&self) -> Self {
        let enabled = self.enabled.iter().copied().chain(["vulkan_memory_model"]).collect();
        Self { enabled, minor_version: self.minor_version.max(3), ..self.clone() }
    }

    /// Whether zspv may choose instructions for dot products of bytes, which need a feature of the device.
    pub(crate) fn has_packed_dot_product(&self) -> bool {
        let names = ["dot_product", "dot_product_input4x8bit_packed", "SPV_KHR_integer_dot_product"];
        self.os == Os::Vulkan
            && names.iter().any(|name| self.has_feature(name))
            && !names.iter().any(|name| self.forbidden.contains(name))
    }

    /// Whether the target names a feature of Vulkan, so that zspv may use it where the program does not need it.
    pub(crate) fn offers(&self, feature: &str) -> bool {
        self.os == Os::Vulkan && self.has_feature(feature) && !self.forbidden.contains(&feature)
    }

    /// The API that consumes the module.
    pub fn os(&self) -> Os {
        self.os
    }

    /// The triple, such as `spirv32-vulkan`.
    pub fn triple(&self) -> String {
        format!("spirv{}-{}", self.pointer_bits, self.os.name())
    }
}

impl Os {
    /// The name in a triple.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vulkan => "vulkan",
            Self::OpenGl => "opengl",
            Self::OpenCl => "opencl",
        }
    }
}

impl BlockLayout {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        match name {
            "standard" => Some(Self::Standard),
            "std430" => Some(Self::Std430),
            "scalar" => Some(Self::Scalar),
            _ => None,
        }
    }
}

impl Profile {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        match name {
            "full" => Some(Self::Full),
            "webgpu" => Some(Self::WebGpu),
            _ => None,
        }
    }
}

impl FloatMode {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        match name {
            "fused" => Some(Self::Fused),
            "strict" => Some(Self::Strict),
            "fast" => Some(Self::Fast),
            _ => None,
        }
    }
}
