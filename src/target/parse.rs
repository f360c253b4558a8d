//! Reads triples and `-mcpu` values.

use std::fmt;

use super::features::{self, VERSIONS};
use super::{Os, Target};
use crate::diagnostic::closest;

const TRIPLES: &str = "spirv32-vulkan, spirv64-vulkan, spirv32-opengl, spirv32-opencl and spirv64-opencl";

/// Why a triple or a `-mcpu` value is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetError(String);

impl fmt::Display for TargetError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for TargetError {}

impl Default for Target {
    /// `spirv32-vulkan`, for Vulkan 1.2.
    fn default() -> Self {
        Self::baseline(Os::Vulkan, 32)
    }
}

impl Target {
    /// Reads a triple such as `spirv64-opencl`, and a `-mcpu` value such as `vulkan_v1_2+v1_6-float64`.
    pub fn parse(triple: &str, cpu: Option<&str>) -> Result<Self, TargetError> {
        let mut target = match triple.strip_suffix("-none").unwrap_or(triple) {
            "spirv32-vulkan" => Self::baseline(Os::Vulkan, 32),
            "spirv64-vulkan" => Self::baseline(Os::Vulkan, 64),
            "spirv32-opengl" => Self::baseline(Os::OpenGl, 32),
            "spirv32-opencl" => Self::baseline(Os::OpenCl, 32),
            "spirv64-opencl" => Self::baseline(Os::OpenCl, 64),
            _ => return Err(TargetError(format!("'{triple}' is not a target; the targets are {TRIPLES}"))),
        };
        let (model, mut changes) = split_name(cpu.unwrap_or_default());
        match model {
            "" => {}
            "generic" | "baseline" => target.set_model("generic", 0),
            "opencl_v2" => target.set_model("opencl_v2", 2),
            "vulkan_v1_2" => target.set_model("vulkan_v1_2", 5),
            _ => {
                return Err(TargetError(format!(
                    "'{model}' is not a cpu; the cpus are generic, opencl_v2 and vulkan_v1_2"
                )));
            }
        }
        while let Some((sign, rest)) = changes.split_at_checked(1) {
            let name;
            (name, changes) = split_name(rest);
            target.change(name, sign == "+")?;
        }
        if target.has_vulkan_memory_model() {
            // Its extension is written against SPIR-V 1.3.
            target.set_version(target.minor_version.max(3));
        }
        Ok(target)
    }

    fn baseline(os: Os, pointer_bits: u16) -> Self {
        let mut target =
            Self { os, pointer_bits, minor_version: 0, cpu_model: "", enabled: Vec::new(), forbidden: Vec::new() };
        match os {
            Os::Vulkan => target.set_model("vulkan_v1_2", 5),
            Os::OpenGl => target.set_model("generic", 0),
            Os::OpenCl => target.set_model("opencl_v2", 2),
        }
        target
    }

    fn set_model(&mut self, model: &'static str, minor_version: u8) {
        self.cpu_model = model;
        self.set_version(minor_version);
    }

    fn set_version(&mut self, minor: u8) {
        self.minor_version = minor;
        self.enabled.retain(|name| !VERSIONS.contains(name));
        self.enabled.extend(&VERSIONS[..=usize::from(minor)]);
    }

    fn change(&mut self, name: &str, is_enabled: bool) -> Result<(), TargetError> {
        if let Some(minor) = (0..).zip(VERSIONS).find_map(|(minor, version)| (version == name).then_some(minor)) {
            let below = || u8::checked_sub(minor, 1).ok_or(TargetError("every module is at least SPIR-V 1.0".into()));
            self.set_version(if is_enabled { self.minor_version.max(minor) } else { self.minor_version.min(below()?) });
            return Ok(());
        }
        let feature = features::all().find(|feature| *feature == name).ok_or_else(|| {
            let advice =
                closest(name, features::all().chain(VERSIONS)).map(|similar| format!("; did you mean '{similar}'?"));
            TargetError(format!("'{name}' is not a feature{}", advice.unwrap_or_default()))
        })?;
        self.enabled.retain(|other| *other != feature);
        self.forbidden.retain(|other| *other != feature);
        if is_enabled { &mut self.enabled } else { &mut self.forbidden }.push(feature);
        Ok(())
    }
}

/// Splits before the first `+` or `-`.
fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(['+', '-']).unwrap_or(text.len()))
}
