//! The loader, and what it says of its devices.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use ash::vk;

use super::features::{self, Features, Profile};
use super::validation::{self, Listener};
use crate::device::{DeviceError, Result};

const ADVICE: &str =
    "install your GPU's Vulkan driver, or Mesa's lavapipe, which runs on the CPU ('apt install mesa-vulkan-drivers')";

/// The loader, and its devices that have Vulkan 1.2.
pub struct Instance {
    pub(super) entry: &'static ash::Entry,
    pub(super) instance: ash::Instance,
    pub(super) devices: Vec<(vk::PhysicalDevice, vk::PhysicalDeviceProperties)>,
    /// Present if the validation layer is.
    pub(super) listener: Option<Listener>,
    pub(super) is_stuck: bool,
    /// The latest version of Vulkan that may be used through it.
    version: u32,
}

impl Instance {
    pub fn new() -> Result<Self> {
        Self::with_version(vk::API_VERSION_1_3)
    }

    pub(super) fn with_version(version: u32) -> Result<Self> {
        let unavailable = |cause: &dyn std::fmt::Display| {
            DeviceError::Unavailable(format!("Vulkan is not available ({cause}); {ADVICE}"))
        };
        let entry = loader().map_err(|error| unavailable(&error))?;
        let application = vk::ApplicationInfo::default().application_name(c"zspv").api_version(version);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let (mut extensions, mut layers) = (Vec::new(), Vec::new());
        if cfg!(target_os = "macos") {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
            extensions.push(ash::khr::portability_enumeration::NAME.as_ptr());
        }
        if validation::is_wanted() {
            extensions.push(ash::ext::debug_utils::NAME.as_ptr());
            layers.push(validation::LAYER.as_ptr());
        }
        let info = info.enabled_extension_names(&extensions).enabled_layer_names(&layers);
        // SAFETY: `info` borrows the application and the names, and the loader outlives the instance.
        let instance = unsafe { entry.create_instance(&info, None) }.map_err(|error| match error {
            vk::Result::ERROR_LAYER_NOT_PRESENT => DeviceError::Unavailable(
                "ZSPV_VALIDATE is set; install the Khronos validation layer ('apt install vulkan-validationlayers')"
                    .into(),
            ),
            _ => unavailable(&error),
        })?;
        let mut this = Self { entry, instance, devices: Vec::new(), listener: None, is_stuck: false, version };
        if !layers.is_empty() {
            this.listener = Some(Listener::new(this.entry, &this.instance)?);
        }
        // SAFETY: the instance lives until `this` is dropped.
        let devices = unsafe { this.instance.enumerate_physical_devices() }.unwrap_or_default();
        for device in devices {
            // SAFETY: the instance has just listed this device.
            let properties = unsafe { this.instance.get_physical_device_properties(device) };
            this.devices.push((device, properties));
        }
        this.devices.retain(|(_, properties)| properties.api_version >= vk::API_VERSION_1_2);
        this.devices.sort_by_key(|(_, properties)| match properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::CPU => 2,
            _ => 1,
        });
        if this.devices.is_empty() { Err(unavailable(&"no device has version 1.2")) } else { Ok(this) }
    }

    pub fn names(&self) -> Vec<String> {
        let name = |properties: &vk::PhysicalDeviceProperties| {
            properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
        };
        self.devices.iter().map(|(_, properties)| name(properties)).collect()
    }

    /// Fails if the validation layer has objected since the last call.
    pub(super) fn check_validity(&self) -> Result<()> {
        self.listener.as_ref().map_or(Ok(()), Listener::check)
    }

    /// All that modules can use on a device, by name and as Vulkan's structures.
    pub(super) fn offer(&self, index: usize) -> Result<(Profile, Features)> {
        let (physical, properties) = self.devices[index];
        // SAFETY: the device is of this instance, and no layer is named.
        let listed = unsafe { self.instance.enumerate_device_extension_properties(physical) }?;
        let names = listed.iter().filter_map(|extension| extension.extension_name_as_c_str().ok());
        let useful: Vec<_> = names.filter(|name| features::is_useful(name)).collect();
        let (version, mut features) = (properties.api_version.min(self.version), Features::default());
        let mut chain = features.chain(version, |name| useful.contains(&name));
        // SAFETY: the device has Vulkan 1.2, and `chain` links only structures of its version and extensions.
        unsafe { self.instance.get_physical_device_features2(physical, &mut chain) };
        features.core = chain.features;
        let extensions: BTreeSet<String> = useful.iter().map(|name| name.to_string_lossy().into_owned()).collect();
        Ok((Profile::offered(version, extensions, &mut features), features))
    }

    /// A structure of properties, which must be of Vulkan 1.2 or of an extension that the device has.
    pub(super) fn properties<T: vk::ExtendsPhysicalDeviceProperties2 + Default>(
        &self,
        physical: vk::PhysicalDevice,
    ) -> T {
        let mut properties = T::default();
        let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
        // SAFETY: the device is of this instance and has Vulkan 1.2, and a driver skips a structure that it does not
        // know.
        unsafe { self.instance.get_physical_device_properties2(physical, &mut chain) };
        properties
    }

    pub(super) fn missing_properties(&self, physical: vk::PhysicalDevice) -> Vec<String> {
        features::missing_properties(&self.properties(physical), &self.properties(physical))
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        drop(self.listener.take());
        if !self.is_stuck {
            // SAFETY: a device owns its instance, and has been destroyed first unless it is stuck.
            unsafe { self.instance.destroy_instance(None) };
        }
    }
}

/// It stays loaded for good, because drivers leave threads running in it.
fn loader() -> std::result::Result<&'static ash::Entry, ash::LoadingError> {
    static LOADED: OnceLock<ash::Entry> = OnceLock::new();
    if let Some(entry) = LOADED.get() {
        return Ok(entry);
    }
    let entry = match std::env::var_os("ZSPV_VULKAN_LIBRARY") {
        // SAFETY: the user names this as a Vulkan loader, and it is never unloaded.
        Some(path) => unsafe { ash::Entry::load_from(path) },
        // SAFETY: the system's library of this name is a Vulkan loader, and it is never unloaded.
        None => unsafe { ash::Entry::load() },
    }?;
    Ok(LOADED.get_or_init(|| entry))
}
