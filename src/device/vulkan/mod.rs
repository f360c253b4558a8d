//! Runs shaders through Vulkan.
//!
//! A [`session::Session`] borrows its device mutably and owns every object made for one piece of work. Only those of
//! [`lasting`] leave the call that made the session, and they go back to the same device to be used or destroyed. So
//! every handle in use is alive, and only one thread uses it.

mod bindings;
mod compute;
mod descriptors;
mod draw;
mod features;
mod formats;
mod graphics;
mod instance;
pub mod lasting;
mod limits;
mod matrices;
mod memory;
mod rays;
mod session;
mod shape;
mod slots;
mod stages;
mod structures;
mod targets;
mod timing;
mod validation;

use std::ffi::CString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use ash::vk;

use self::features::Profile;
pub use self::instance::Instance;
use self::session::Session;
use self::stages::Stage;
use super::{DeviceError, Inputs, Result, Shader};
use crate::spirv::Module;
use crate::spirv::reflect::Reflection;

const ADDRESSES: &str = "bufferDeviceAddress";

impl From<vk::Result> for DeviceError {
    fn from(result: vk::Result) -> Self {
        Self::Driver(format!("{result}"))
    }
}

/// A device with every feature on that a module might need and that it has. Under the validation layer it has only
/// those that reflection lists for the work in hand, so the layer also finds what that list lacks.
pub struct Device {
    device: ash::Device,
    /// Its position among the instance's.
    index: usize,
    physical: vk::PhysicalDevice,
    queue: vk::Queue,
    queue_family: u32,
    properties: vk::PhysicalDeviceProperties,
    memory: vk::PhysicalDeviceMemoryProperties,
    offered: Profile,
    enabled: Profile,
    /// As [`features::key`] spells them.
    missing_properties: Vec<String>,
    owner: Instance,
}

impl Device {
    pub fn open(owner: Instance, index: usize) -> Result<Self> {
        Self::open_with(owner, index, None)
    }

    /// `only` is a part of what the device offers. Without it, all is enabled.
    fn open_with(owner: Instance, index: usize, only: Option<Profile>) -> Result<Self> {
        let ((physical, properties), instance) = (owner.devices[index], &owner.instance);
        let queue_family = queue_family(instance, physical)?;
        let (offered, features) = owner.offer(index)?;
        let mut features = if let Some(only) = &only { features.narrowed(only) } else { features };
        let enabled = only.unwrap_or_else(|| offered.clone());
        let mut chain = features.chain(enabled.version, |name| enabled.has_extension(name));
        let names: Vec<CString> = enabled.extensions.iter().filter_map(|name| CString::new(&**name).ok()).collect();
        let names: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .push_next(&mut chain);
        // SAFETY: the family, the extensions and the features are among those that the device reported, and none lacks
        // its dependency. `info` borrows them all.
        let device = unsafe { instance.create_device(physical, &info, None) };
        let device = device.or_else(|error| owner.check_validity().and(Err(error.into())))?;
        // SAFETY: the device was created with one queue of this family.
        let queue = unsafe { device.get_device_queue(queue_family, 0) };
        // SAFETY: the physical device is of this instance, which `owner` keeps alive.
        let memory = unsafe { instance.get_physical_device_memory_properties(physical) };
        let missing_properties = owner.missing_properties(physical);
        Ok(Self {
            device,
            index,
            physical,
            queue,
            queue_family,
            properties,
            memory,
            offered,
            enabled,
            missing_properties,
            owner,
        })
    }

    /// Makes the device ready for some shaders, with the features that the work needs beside theirs.
    fn run(
        &mut self,
        shaders: &[Shader<'_>],
        inputs: &mut Inputs,
        own_features: impl FnOnce(&Profile) -> Vec<&'static str>,
        work: impl FnOnce(&mut Session<'_>, &[Stage], &mut Inputs) -> Result<()>,
    ) -> Result<()> {
        if self.owner.is_stuck {
            return Err(DeviceError::TimedOut);
        }
        let reflect = |shader: &Shader<'_>| shader.module.reflect_specialized(&inputs.specialization);
        let reflections: Vec<Reflection> = shaders.iter().map(reflect).collect();
        let modules = shaders.iter().map(|shader| shader.module).zip(&reflections);
        for (module, reflection) in modules.clone() {
            keep(module)?;
            self.check_support(module, reflection)?;
        }
        let mut needed = Profile::needed(modules);
        for feature in own_features(&needed) {
            if !self.offered.has_feature(feature) {
                return Err(DeviceError::Unsupported(format!("the work needs {feature}, which the device lacks")));
            }
            needed.add_feature(feature);
        }
        if self.owner.listener.is_some() {
            self.enable_only(needed, inputs)?;
        }
        let outcome = Session::new(self).and_then(|mut session| {
            let stages = session.stages(shaders, reflections)?;
            work(&mut session, &stages, inputs)
        });
        self.owner.check_validity().and(outcome)
    }

    /// A structure of properties, which must be of Vulkan 1.2 or of an extension that the device has.
    fn more_properties<T: vk::ExtendsPhysicalDeviceProperties2 + Default>(&self) -> T {
        self.owner.properties(self.physical)
    }

    /// Opens the device again if need be. The instance goes too, as its version decides which extensions are core.
    fn enable_only(&mut self, mut needed: Profile, inputs: &Inputs) -> Result<()> {
        if !inputs.addresses.is_empty() && self.offered.has_feature(ADDRESSES) {
            needed.add_feature(ADDRESSES);
        }
        // A device that offers this must enable it.
        needed.extensions.extend(self.offered.extensions.get("VK_KHR_portability_subset").cloned());
        if needed != self.enabled {
            let mut narrowed = Self::open_with(Instance::with_version(needed.version)?, self.index, Some(needed))?;
            narrowed.offered = self.offered.clone();
            *self = narrowed;
        }
        Ok(())
    }

    fn has_addresses(&self) -> bool {
        self.enabled.has_feature(ADDRESSES)
    }

    fn check_support(&self, module: &Module, reflection: &Reflection) -> Result<()> {
        let features = reflection.device_features.iter().filter(|name| !self.offered.has_feature(name));
        let extensions = reflection.device_extensions.iter().filter(|&&name| !self.offered.extensions.contains(name));
        let properties =
            reflection.device_properties.iter().filter(|name| self.missing_properties.contains(&features::key(name)));
        let version = Profile::needed([(module, reflection)].into_iter()).version;
        let lacking = match features.chain(extensions).chain(properties).next() {
            Some(name) => name,
            None if version > self.offered.version => "Vulkan 1.3",
            None => return Ok(()),
        };
        Err(DeviceError::Unsupported(format!("the module needs {lacking}, which the device lacks")))
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        if !self.owner.is_stuck {
            // SAFETY: every session has destroyed its objects, and no work is running, as the device is not stuck.
            unsafe { self.device.destroy_device(None) };
        }
    }
}

fn queue_family(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Result<u32> {
    // SAFETY: the device is of this instance.
    let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
    let flags = vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS;
    let position = families.iter().position(|family| family.queue_flags.contains(flags));
    let missing = || DeviceError::Unsupported("the device has no queue that both computes and draws".into());
    Ok(position.ok_or_else(missing)? as u32)
}

/// Copies a module to the directory that `ZSPV_KEEP_MODULES` names, if it is set.
fn keep(module: &Module) -> Result<()> {
    let Some(directory) = std::env::var_os("ZSPV_KEEP_MODULES") else { return Ok(()) };
    let (bytes, mut hasher) = (module.encode(), DefaultHasher::new());
    bytes.hash(&mut hasher);
    let path = Path::new(&directory).join(format!("{:016x}.spv", hasher.finish()));
    let failure = |error| DeviceError::Mismatch(format!("cannot keep the module as '{}': {error}", path.display()));
    std::fs::write(&path, bytes).map_err(failure)
}
