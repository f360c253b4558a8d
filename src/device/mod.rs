//! Runs modules on Vulkan and OpenCL devices. Drivers are loaded at run time, so compiling needs none.
//!
//! The inputs are checked against the modules and the device's limits, but a driver trusts the code: give it only
//! modules that are valid for the device, that agree with each other, and that stay within their buffers.
//!
//! With `ZSPV_VALIDATE=1`, Vulkan runs under the Khronos validation layer, on a device that enables only what
//! reflection lists for the modules in hand. An objection is then an error.
//!
//! Keep to one API in a process, because two drivers that bring different versions of LLVM, as lavapipe and PoCL may,
//! crash when both compile.

mod formats;
mod interpreter;
mod job;
pub(crate) mod lasting;
mod opencl;
mod rays;
mod scene;
mod signature;
mod vulkan;

use std::fmt;

pub use formats::TexelFormat;
pub(crate) use formats::{Channel, Lanes};
pub use interpreter::{Finding, Remark, SourceLine};
pub use job::{Address, Draw, Filter, Geometry, Image, Inputs, Resource, Shader, VertexAttribute};
pub(crate) use rays::{Instance, PrimitiveKind, Rays, ShaderGroup, Shapes, Structure};
pub(crate) use scene::{Attribute, Observer, Primitives, Scene, Topology};

/// The way to a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// Vulkan 1.2 or later. `ZSPV_VULKAN_LIBRARY` may name the loader.
    Vulkan,
    /// OpenCL 2.1 or later, with SPIR-V. `OPENCL_LIBRARY` may name the loader.
    OpenCl,
}

/// Why something did not run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum DeviceError {
    /// No driver or no such device. The message says how to get one.
    Unavailable(String),
    /// The device lacks something that the module needs.
    Unsupported(String),
    /// The inputs do not fit the module.
    Mismatch(String),
    /// The work did not end in time. It may still be running, so the device takes no more.
    TimedOut,
    /// The driver reported a failure.
    Driver(String),
    /// Vulkan's validation layer objected.
    Invalid(String),
    /// The interpreter found the program at fault. There is at least one.
    Findings(Vec<Finding>),
}

impl fmt::Display for DeviceError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unavailable(message) | Self::Unsupported(message) | Self::Mismatch(message) => {
                formatter.write_str(message)
            }
            Self::TimedOut => formatter.write_str("the device did not finish in time"),
            Self::Invalid(message) => write!(formatter, "the validation layer objects: {message}"),
            Self::Findings(findings) => {
                formatter.write_str(&findings.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n"))
            }
            Self::Driver(message) => write!(formatter, "the driver failed: {message}"),
        }
    }
}

impl std::error::Error for DeviceError {}

type Result<T> = std::result::Result<T, DeviceError>;

/// An open device.
pub struct Device {
    name: String,
    backend: Backend,
}

enum Backend {
    Vulkan(Box<vulkan::Device>),
    OpenCl(Box<opencl::Device>),
    Interpreter,
}

impl Device {
    /// Selects zspv's own interpreter, which needs no driver. It runs compute shaders and kernels, and checks them for
    /// races and undefined behaviour. It takes a module that is not valid without harm.
    pub const INTERPRETER: &str = "interpreter";

    /// The names of the devices that can run modules, the preferred one first.
    pub fn list(api: Api) -> Result<Vec<String>> {
        match api {
            Api::Vulkan => Ok(vulkan::Instance::new()?.names()),
            Api::OpenCl => Ok(opencl::Platforms::new()?.names()),
        }
    }

    /// Opens the device at a position in [`list`](Self::list), or whose name contains some text; or the first.
    pub fn open(api: Api, selector: Option<&str>) -> Result<Self> {
        match api {
            _ if selector == Some(Self::INTERPRETER) => {
                Ok(Self { name: "the interpreter".into(), backend: Backend::Interpreter })
            }
            Api::Vulkan => {
                let instance = vulkan::Instance::new()?;
                let (index, name) = select(instance.names(), selector)?;
                Ok(Self { name, backend: Backend::Vulkan(Box::new(vulkan::Device::open(instance, index)?)) })
            }
            Api::OpenCl => {
                let platforms = opencl::Platforms::new()?;
                let (index, name) = select(platforms.names(), selector)?;
                Ok(Self { name, backend: Backend::OpenCl(Box::new(platforms.open(index)?)) })
            }
        }
    }

    /// The name that the driver gives it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Runs a compute shader or a kernel on so many workgroups, and reads the buffers and images back.
    pub fn dispatch(&mut self, shader: Shader<'_>, groups: [u32; 3], inputs: &mut Inputs) -> Result<()> {
        self.observe_dispatch(shader, groups, inputs, &mut Observer::default())
    }

    /// Draws triangles over the contents of `target`, and reads it and the inputs back. Needs Vulkan.
    pub fn draw(&mut self, draw: &Draw<'_>, inputs: &mut Inputs, target: &mut Image) -> Result<()> {
        let mut scene = Scene::of(draw, target);
        self.observe_draw(draw.shaders, &mut scene, inputs, &mut Observer::default())?;
        *target = scene.colours.pop().flatten().expect("the scene has the one target");
        Ok(())
    }

    pub(crate) fn observe_dispatch(
        &mut self,
        shader: Shader<'_>,
        groups: [u32; 3],
        inputs: &mut Inputs,
        observer: &mut Observer,
    ) -> Result<()> {
        inputs.check_sizes()?;
        match &mut self.backend {
            Backend::Vulkan(device) => device.dispatch(shader, groups, inputs, observer),
            Backend::OpenCl(device) => device.dispatch(shader, groups, inputs, observer),
            Backend::Interpreter => interpreter::dispatch(shader, groups, inputs, observer),
        }
    }

    pub(crate) fn observe_draw(
        &mut self,
        shaders: &[Shader<'_>],
        scene: &mut Scene,
        inputs: &mut Inputs,
        observer: &mut Observer,
    ) -> Result<()> {
        inputs.check_sizes()?;
        scene.colours.iter().flatten().try_for_each(Image::check_size)?;
        match &mut self.backend {
            Backend::Vulkan(device) => device.draw(shaders, scene, inputs, observer),
            Backend::OpenCl(_) => Err(DeviceError::Unsupported("OpenCL cannot draw; use a Vulkan device".into())),
            Backend::Interpreter => Err(interpreter::unsupported("drawing")),
        }
    }

    pub(crate) fn observe_rays(
        &mut self,
        shaders: &[Shader<'_>],
        rays: &Rays,
        inputs: &mut Inputs,
        observer: &mut Observer,
    ) -> Result<()> {
        inputs.check_sizes()?;
        match &mut self.backend {
            Backend::Vulkan(device) => device.trace(shaders, rays, inputs, observer),
            Backend::OpenCl(_) => Err(DeviceError::Unsupported("OpenCL cannot trace rays; use a Vulkan device".into())),
            Backend::Interpreter => Err(interpreter::unsupported("tracing rays")),
        }
    }
}

fn select(mut names: Vec<String>, selector: Option<&str>) -> Result<(usize, String)> {
    let selector = selector.unwrap_or("0");
    let index = match selector.parse() {
        Ok(index) if index < names.len() => Some(index),
        Ok(_) => None,
        Err(_) => names.iter().position(|name| name.to_lowercase().contains(&selector.to_lowercase())),
    };
    let Some(index) = index else {
        let listed: Vec<String> = names.iter().enumerate().map(|(index, name)| format!("{index} ({name})")).collect();
        return Err(DeviceError::Unavailable(format!(
            "no device matches '{selector}'; the devices are {}",
            listed.join(", ")
        )));
    };
    Ok((index, names.swap_remove(index)))
}
