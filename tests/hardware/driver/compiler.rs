//! Makes compute pipelines on the first Vulkan device, and runs nothing.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{CStr, CString};

use ash::khr::pipeline_executable_properties as reports;
use ash::vk;
use zspv::spirv::reflect::{DescriptorType, Reflection, Type, TypeKind};
use zspv::spirv::{ExecutionModel, Module, Op, StorageClass};

use super::Statistics;

/// The driver's names for the [`Statistics`].
const STATISTICS: [&CStr; 4] = [c"Instructions", c"Inverse Throughput", c"VGPRs", c"Scratch size"];
/// RDNA 2 has no instructions for these, though it has their extensions.
const ABSENT_FEATURES: [&str; 4] = [
    "shaderBufferFloat32AtomicAdd",
    "shaderBufferFloat64AtomicAdd",
    "shaderSharedFloat64AtomicAdd",
    "shaderImageFloat32AtomicAdd",
];
/// The driver inlines every call, which the tests of our own limits make impossible.
const MAX_INLINED_INSTRUCTIONS: u64 = 2_000_000;
/// More than the chip can give one invocation. The driver does not refuse it, but never finishes.
const MAX_PRIVATE_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub enum Outcome {
    /// With the figures of each compute shader.
    Compiled(#[expect(dead_code, reason = "it is printed")] Vec<Statistics>),
    NotCompute,
    /// It needs an extension or a feature that the driver lacks, or is past its limits.
    Unsupported,
    Failed(#[expect(dead_code, reason = "it is printed")] vk::Result),
}

/// It lives as long as its process, and so frees only its pipelines and their code.
pub struct Compiler {
    device: ash::Device,
    reports: reports::Device,
    extensions: Vec<String>,
    limits: vk::PhysicalDeviceLimits,
}

impl Compiler {
    pub fn new() -> Self {
        // SAFETY: the library is a Vulkan loader that is never unloaded. Each call gets handles that the calls before it
        // made, and enables only features that the device has reported.
        unsafe {
            let entry = env::var_os("ZSPV_VULKAN_LIBRARY")
                .map_or_else(|| ash::Entry::load(), |path| ash::Entry::load_from(path));
            let entry = std::mem::ManuallyDrop::new(entry.unwrap());
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None).unwrap();
            let physical = instance.enumerate_physical_devices().unwrap()[0];
            let mut v1_1 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v1_2 = vk::PhysicalDeviceVulkan12Features::default();
            let mut reporting = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default();
            let features = vk::PhysicalDeviceFeatures2::default().push_next(&mut reporting);
            let mut features = features.push_next(&mut v1_1).push_next(&mut v1_2);
            instance.get_physical_device_features2(physical, &mut features);
            // The driver's own bounds checks would count as the shader's work.
            features.features.robust_buffer_access = vk::FALSE;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let enabled = [reports::NAME.as_ptr()];
            let device = instance.create_device(physical, &info.enabled_extension_names(&enabled), None).unwrap();
            let extensions = instance.enumerate_device_extension_properties(physical).unwrap();
            let name = |own: &vk::ExtensionProperties| own.extension_name_as_c_str().unwrap().to_string_lossy().into();
            Self {
                reports: reports::Device::new(&instance, &device),
                device,
                extensions: extensions.iter().map(name).collect(),
                limits: instance.get_physical_device_properties(physical).limits,
            }
        }
    }

    pub fn compile(&self, module: &Module) -> Outcome {
        let reflection = module.reflect();
        let kernels = reflection.entry_points.iter().filter(|stage| stage.model == Some(ExecutionModel::GLCompute));
        let names: Vec<CString> = kernels.map(|stage| CString::new(&*stage.name).unwrap()).collect();
        if names.is_empty() {
            Outcome::NotCompute
        } else if !self.supports(&reflection) || is_too_long(module) {
            Outcome::Unsupported
        } else {
            self.make_pipelines(module, &reflection, &names).map_or_else(Outcome::Failed, Outcome::Compiled)
        }
    }

    fn supports(&self, reflection: &Reflection) -> bool {
        let invocations = |size: [u32; 3]| size.into_iter().fold(1, u32::saturating_mul);
        let mut sizes = reflection.entry_points.iter().filter_map(|stage| stage.workgroup_size);
        let is_too_large = |ty: &Type| match ty.kind {
            TypeKind::Pointer {
                class: Some(StorageClass::Function | StorageClass::Private),
                pointee: Some(pointee),
            } => reflection[pointee].size > MAX_PRIVATE_BYTES,
            _ => false,
        };
        !reflection.types.iter().any(is_too_large)
            && !reflection.device_features.iter().any(|feature| ABSENT_FEATURES.contains(feature))
            && reflection.device_extensions.iter().all(|name| self.extensions.iter().any(|own| own == name))
            && reflection.resources.iter().all(|resource| resource.set < self.limits.max_bound_descriptor_sets)
            && sizes.all(|size| invocations(size) <= self.limits.max_compute_work_group_invocations)
    }

    fn make_pipelines(
        &self,
        module: &Module,
        reflection: &Reflection,
        names: &[CString],
    ) -> Result<Vec<Statistics>, vk::Result> {
        let (device, words, layout) = (&self.device, module.to_words(), self.layout(reflection)?);
        let mut statistics = Vec::new();
        // SAFETY: the module has these compute shaders, and the layout is from its reflection. Nothing has run, so
        // nothing uses what is destroyed. A module that the driver cannot take ends only this process.
        unsafe {
            let code = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?;
            for name in names {
                let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
                let info = vk::ComputePipelineCreateInfo::default().stage(stage.module(code).name(name)).layout(layout);
                let info = info.flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR);
                let made = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
                let pipeline = made.map_err(|(_, error)| error)?[0];
                statistics.push(self.statistics(pipeline)?);
                device.destroy_pipeline(pipeline, None);
            }
            device.destroy_shader_module(code, None);
        }
        Ok(statistics)
    }

    fn statistics(&self, pipeline: vk::Pipeline) -> Result<Statistics, vk::Result> {
        let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
        // SAFETY: the pipeline was made to capture statistics, and has one executable.
        let reported = unsafe { self.reports.get_pipeline_executable_statistics(&executable) }?;
        Ok(STATISTICS.map(|name| {
            let statistic = reported.iter().find(|statistic| statistic.name_as_c_str() == Ok(name)).unwrap();
            assert!(statistic.format == vk::PipelineExecutableStatisticFormatKHR::UINT64);
            // SAFETY: the format says which field of the union is set.
            unsafe { statistic.value.u64 }
        }))
    }

    fn layout(&self, reflection: &Reflection) -> Result<vk::PipelineLayout, vk::Result> {
        let count = reflection.resources.iter().map(|resource| resource.set as usize + 1).max().unwrap_or(0);
        let mut sets = vec![BTreeMap::new(); count];
        for resource in &reflection.resources {
            let binding = vk::DescriptorSetLayoutBinding::default()
                .binding(resource.binding)
                .descriptor_type(descriptor_type(resource.descriptor_type))
                .descriptor_count(resource.count.unwrap_or(16))
                .stage_flags(vk::ShaderStageFlags::COMPUTE);
            sets[resource.set as usize].insert(resource.binding, binding);
        }
        let set_layout = |set: BTreeMap<u32, vk::DescriptorSetLayoutBinding>| {
            let bindings: Vec<_> = set.into_values().collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: the bindings are the values of a map, so each number occurs once.
            unsafe { self.device.create_descriptor_set_layout(&info, None) }
        };
        let sets = sets.into_iter().map(set_layout).collect::<Result<Vec<_>, _>>()?;
        let pushed = vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::COMPUTE);
        let pushed = [pushed.size(self.limits.max_push_constants_size)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&pushed);
        // SAFETY: `supports` bounded the sets, and the range is the device's own.
        unsafe { self.device.create_pipeline_layout(&info, None) }
    }
}

/// Whether a function would be past the limit with all its calls inlined. Callees that come first are counted in full.
fn is_too_long(module: &Module) -> bool {
    let mut lengths = BTreeMap::new();
    for function in module.functions() {
        let each = function.blocks().flat_map(|block| block.instructions).map(|instruction| match instruction.op() {
            Some(Op::FunctionCall) => lengths.get(&instruction.operands()[2]).copied().unwrap_or(1),
            _ => 1,
        });
        let length = each.fold(0, u64::saturating_add);
        lengths.insert(function.id(), length);
    }
    lengths.into_values().any(|length| length > MAX_INLINED_INSTRUCTIONS)
}

fn descriptor_type(kind: DescriptorType) -> vk::DescriptorType {
    match kind {
        DescriptorType::Sampler => vk::DescriptorType::SAMPLER,
        DescriptorType::CombinedImageSampler => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        DescriptorType::SampledImage => vk::DescriptorType::SAMPLED_IMAGE,
        DescriptorType::StorageImage => vk::DescriptorType::STORAGE_IMAGE,
        DescriptorType::UniformTexelBuffer => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        DescriptorType::StorageTexelBuffer => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
        DescriptorType::UniformBuffer => vk::DescriptorType::UNIFORM_BUFFER,
        DescriptorType::StorageBuffer => vk::DescriptorType::STORAGE_BUFFER,
        DescriptorType::InputAttachment => vk::DescriptorType::INPUT_ATTACHMENT,
        DescriptorType::AccelerationStructure => vk::DescriptorType::ACCELERATION_STRUCTURE_KHR,
        other => panic!("{other:?} is new"),
    }
}
