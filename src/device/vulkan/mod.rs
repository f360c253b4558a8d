//! Runs shaders through Vulkan.
//!
//! A [`session::Session`] borrows its device mutably and owns every object made for one submission, none of which
//! leaves the call that made the session. So every handle in use is alive, and only one thread uses it.

mod bindings;
mod compute;
mod draw;
mod limits;
mod memory;
mod session;
mod shape;

use std::ffi::CStr;

use ash::vk;

use self::limits::MeshLimits;
use super::{DeviceError, Result};
use crate::spirv::reflect::Reflection;
use crate::spirv::{Module, Version};

const ADVICE: &str =
    "install your GPU's Vulkan driver, or Mesa's lavapipe, which runs on the CPU ('apt install mesa-vulkan-drivers')";

impl From<vk::Result> for DeviceError {
    fn from(result: vk::Result) -> Self {
        Self::Driver(format!("{result}"))
    }
}

/// The loader, and its devices that have Vulkan 1.2.
pub struct Instance {
    instance: ash::Instance,
    devices: Vec<(vk::PhysicalDevice, vk::PhysicalDeviceProperties)>,
    is_stuck: bool,
}

/// A device with every feature on that a module might need and that it has.
pub struct Device {
    device: ash::Device,
    physical: vk::PhysicalDevice,
    queue: vk::Queue,
    queue_family: u32,
    properties: vk::PhysicalDeviceProperties,
    mesh_limits: MeshLimits,
    memory: vk::PhysicalDeviceMemoryProperties,
    extensions: Vec<&'static CStr>,
    missing_features: Vec<&'static str>,
    owner: Instance,
}

const EXTENSIONS: [&CStr; 9] = [
    ash::ext::mesh_shader::NAME,
    ash::ext::shader_atomic_float::NAME,
    ash::ext::shader_atomic_float2::NAME,
    ash::ext::shader_demote_to_helper_invocation::NAME,
    ash::ext::shader_stencil_export::NAME,
    ash::khr::shader_integer_dot_product::NAME,
    ash::khr::shader_non_semantic_info::NAME,
    ash::khr::shader_terminate_invocation::NAME,
    ash::khr::portability_subset::NAME,
];

impl Instance {
    pub fn new() -> Result<Self> {
        let unavailable = |cause: &dyn std::fmt::Display| {
            DeviceError::Unavailable(format!("Vulkan is not available ({cause}); {ADVICE}"))
        };
        let entry = match std::env::var_os("ZSPV_VULKAN_LIBRARY") {
            // SAFETY: the user names this as a Vulkan loader, and it is never unloaded.
            Some(path) => unsafe { ash::Entry::load_from(path) },
            // SAFETY: the system's library of this name is a Vulkan loader, and it is never unloaded.
            None => unsafe { ash::Entry::load() },
        };
        // The loader stays loaded for good, because drivers leave threads running in it.
        let entry = std::mem::ManuallyDrop::new(entry.map_err(|error| unavailable(&error))?);
        let application = vk::ApplicationInfo::default().application_name(c"zspv").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let portability = [ash::khr::portability_enumeration::NAME.as_ptr()];
        if cfg!(target_os = "macos") {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR).enabled_extension_names(&portability);
        }
        // SAFETY: `info` borrows the application and the names, and the loader outlives the instance.
        let instance = unsafe { entry.create_instance(&info, None) }.map_err(|error| unavailable(&error))?;
        let mut this = Self { instance, devices: Vec::new(), is_stuck: false };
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

    pub fn open(self, index: usize) -> Result<Device> {
        let (physical, properties) = self.devices[index];
        // SAFETY: `self.devices` holds only devices of this instance.
        let families = unsafe { self.instance.get_physical_device_queue_family_properties(physical) };
        let family_with = |flags| families.iter().position(|family| family.queue_flags.contains(flags));
        let family = family_with(vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS);
        let queue_family = family
            .ok_or(DeviceError::Unsupported("the device has no queue that both computes and draws".into()))?
            as u32;
        // SAFETY: the device is of this instance, and no layer is named.
        let offered = unsafe { self.instance.enumerate_device_extension_properties(physical) }?;
        let is_offered = |name: &&CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        let extensions: Vec<&CStr> = EXTENSIONS.into_iter().filter(is_offered).collect();

        let mut features = Features::default();
        let has_1_3 = properties.api_version >= vk::API_VERSION_1_3;
        let mut chain = features.chain(has_1_3, &extensions);
        // SAFETY: the device has Vulkan 1.2, and `chain` links only structures of its version and extensions.
        unsafe { self.instance.get_physical_device_features2(physical, &mut chain) };
        let core = chain.features;
        features.drop_dependent();
        let missing_features = features.missing(&core);
        let mut chain = features.chain(has_1_3, &extensions).features(core);

        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .push_next(&mut chain);
        // SAFETY: the family, the extensions and the features are those that the device reported, less the one whose
        // dependency is off. `info` borrows them all.
        let device = unsafe { self.instance.create_device(physical, &info, None) }?;
        // SAFETY: the device was created with one queue of this family.
        let queue = unsafe { device.get_device_queue(queue_family, 0) };
        // SAFETY: the physical device is of this instance, which `self` keeps alive.
        let memory = unsafe { self.instance.get_physical_device_memory_properties(physical) };
        let mesh_limits = self.mesh_limits(physical, &extensions);
        Ok(Device {
            device,
            physical,
            queue,
            queue_family,
            properties,
            mesh_limits,
            memory,
            extensions,
            missing_features,
            owner: self,
        })
    }

    fn mesh_limits(&self, physical: vk::PhysicalDevice, extensions: &[&CStr]) -> MeshLimits {
        if !extensions.contains(&ash::ext::mesh_shader::NAME) {
            return MeshLimits::default();
        }
        let mut mesh = vk::PhysicalDeviceMeshShaderPropertiesEXT::default();
        let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut mesh);
        // SAFETY: the device has Vulkan 1.2, and the extension of the one structure in the chain.
        unsafe { self.instance.get_physical_device_properties2(physical, &mut chain) };
        MeshLimits::new(&mesh)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if !self.is_stuck {
            // SAFETY: a device owns its instance, and has been destroyed first unless it is stuck.
            unsafe { self.instance.destroy_instance(None) };
        }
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

impl Device {
    fn has_addresses(&self) -> bool {
        !self.missing_features.contains(&"bufferDeviceAddress")
    }

    fn check_support(&self, module: &Module, reflection: &Reflection) -> Result<()> {
        let has_extension = |name: &str| self.extensions.iter().any(|enabled| enabled.to_bytes() == name.as_bytes());
        let feature = reflection.device_features.iter().copied().find(|name| self.missing_features.contains(name));
        let extension = reflection.device_extensions.iter().copied().find(|name| !has_extension(name));
        let lacks_version = module.version > Version::v1(5) && self.properties.api_version < vk::API_VERSION_1_3;
        let lacking = match feature.or(extension) {
            Some(name) => name,
            None if lacks_version => "Vulkan 1.3",
            None => return Ok(()),
        };
        Err(DeviceError::Unsupported(format!("the module needs {lacking}, which the device lacks")))
    }
}

#[derive(Default)]
struct Features {
    v1_1: vk::PhysicalDeviceVulkan11Features<'static>,
    v1_2: vk::PhysicalDeviceVulkan12Features<'static>,
    v1_3: vk::PhysicalDeviceVulkan13Features<'static>,
    mesh: vk::PhysicalDeviceMeshShaderFeaturesEXT<'static>,
    float_add: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static>,
    float_min_max: vk::PhysicalDeviceShaderAtomicFloat2FeaturesEXT<'static>,
}

impl Features {
    /// Links the structures that the device knows.
    fn chain(&mut self, has_1_3: bool, extensions: &[&CStr]) -> vk::PhysicalDeviceFeatures2<'_> {
        let null = std::ptr::null_mut();
        (self.v1_1.p_next, self.v1_2.p_next, self.v1_3.p_next) = (null, null, null);
        (self.mesh.p_next, self.float_add.p_next, self.float_min_max.p_next) = (null, null, null);
        let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut self.v1_1).push_next(&mut self.v1_2);
        if has_1_3 {
            chain = chain.push_next(&mut self.v1_3);
        }
        if extensions.contains(&ash::ext::mesh_shader::NAME) {
            chain = chain.push_next(&mut self.mesh);
        }
        if extensions.contains(&ash::ext::shader_atomic_float::NAME) {
            chain = chain.push_next(&mut self.float_add);
        }
        if extensions.contains(&ash::ext::shader_atomic_float2::NAME) {
            chain = chain.push_next(&mut self.float_min_max);
        }
        chain
    }

    /// Turns off a feature that needs an extension which is not enabled.
    fn drop_dependent(&mut self) {
        self.mesh.primitive_fragment_shading_rate_mesh_shader = vk::FALSE;
    }

    /// Which of the features that devices commonly lack this one does.
    fn missing(&self, core: &vk::PhysicalDeviceFeatures) -> Vec<&'static str> {
        let features = [
            ("shaderFloat64", core.shader_float64),
            ("shaderInt64", core.shader_int64),
            ("shaderInt16", core.shader_int16),
            ("imageCubeArray", core.image_cube_array),
            ("geometryShader", core.geometry_shader),
            ("shaderClipDistance", core.shader_clip_distance),
            ("shaderCullDistance", core.shader_cull_distance),
            ("shaderStorageImageReadWithoutFormat", core.shader_storage_image_read_without_format),
            ("shaderStorageImageWriteWithoutFormat", core.shader_storage_image_write_without_format),
            ("storageBuffer16BitAccess", self.v1_1.storage_buffer16_bit_access),
            ("storagePushConstant16", self.v1_1.storage_push_constant16),
            ("storageInputOutput16", self.v1_1.storage_input_output16),
            ("variablePointers", self.v1_1.variable_pointers),
            ("shaderDrawParameters", self.v1_1.shader_draw_parameters),
            ("shaderFloat16", self.v1_2.shader_float16),
            ("shaderInt8", self.v1_2.shader_int8),
            ("storageBuffer8BitAccess", self.v1_2.storage_buffer8_bit_access),
            ("storagePushConstant8", self.v1_2.storage_push_constant8),
            ("shaderBufferInt64Atomics", self.v1_2.shader_buffer_int64_atomics),
            ("runtimeDescriptorArray", self.v1_2.runtime_descriptor_array),
            ("bufferDeviceAddress", self.v1_2.buffer_device_address),
            ("meshShader", self.mesh.mesh_shader),
            ("shaderBufferFloat32AtomicAdd", self.float_add.shader_buffer_float32_atomic_add),
            ("shaderBufferFloat64AtomicAdd", self.float_add.shader_buffer_float64_atomic_add),
            ("shaderBufferFloat32AtomicMinMax", self.float_min_max.shader_buffer_float32_atomic_min_max),
        ];
        features.into_iter().filter(|&(_, is_present)| is_present == vk::FALSE).map(|(name, _)| name).collect()
    }
}
