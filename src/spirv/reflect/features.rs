//! What a device must offer for a module's capabilities and extensions.

use rspirv::spirv::Capability;

pub fn device_features(capabilities: &[Capability]) -> Vec<&'static str> {
    let feature = if capabilities.contains(&Capability::Kernel) { opencl_feature } else { vulkan_feature };
    sorted(capabilities.iter().copied().filter_map(feature))
}

pub fn device_extensions(extensions: &[String]) -> Vec<&'static str> {
    sorted(extensions.iter().filter_map(|extension| vulkan_extension(extension)))
}

fn sorted(names: impl Iterator<Item = &'static str>) -> Vec<&'static str> {
    names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn vulkan_feature(capability: Capability) -> Option<&'static str> {
    Some(match capability {
        Capability::Float16 => "shaderFloat16",
        Capability::Float64 => "shaderFloat64",
        Capability::Int8 => "shaderInt8",
        Capability::Int16 => "shaderInt16",
        Capability::Int64 => "shaderInt64",
        Capability::Int64Atomics => "shaderBufferInt64Atomics",
        Capability::Int64ImageEXT => "shaderImageInt64Atomics",
        Capability::Geometry => "geometryShader",
        Capability::Tessellation => "tessellationShader",
        Capability::TessellationPointSize | Capability::GeometryPointSize => "shaderTessellationAndGeometryPointSize",
        Capability::ImageGatherExtended => "shaderImageGatherExtended",
        Capability::StorageImageMultisample | Capability::ImageMSArray => "shaderStorageImageMultisample",
        Capability::StorageImageReadWithoutFormat => "shaderStorageImageReadWithoutFormat",
        Capability::StorageImageWriteWithoutFormat => "shaderStorageImageWriteWithoutFormat",
        Capability::UniformBufferArrayDynamicIndexing => "shaderUniformBufferArrayDynamicIndexing",
        Capability::SampledImageArrayDynamicIndexing => "shaderSampledImageArrayDynamicIndexing",
        Capability::StorageBufferArrayDynamicIndexing => "shaderStorageBufferArrayDynamicIndexing",
        Capability::StorageImageArrayDynamicIndexing => "shaderStorageImageArrayDynamicIndexing",
        Capability::UniformBufferArrayNonUniformIndexing => "shaderUniformBufferArrayNonUniformIndexing",
        Capability::SampledImageArrayNonUniformIndexing => "shaderSampledImageArrayNonUniformIndexing",
        Capability::StorageBufferArrayNonUniformIndexing => "shaderStorageBufferArrayNonUniformIndexing",
        Capability::StorageImageArrayNonUniformIndexing => "shaderStorageImageArrayNonUniformIndexing",
        Capability::RuntimeDescriptorArray => "runtimeDescriptorArray",
        Capability::ClipDistance => "shaderClipDistance",
        Capability::CullDistance => "shaderCullDistance",
        Capability::ImageCubeArray | Capability::SampledCubeArray => "imageCubeArray",
        Capability::SampleRateShading | Capability::InterpolationFunction => "sampleRateShading",
        Capability::SparseResidency => "shaderResourceResidency",
        Capability::MinLod => "shaderResourceMinLod",
        Capability::MultiViewport => "multiViewport",
        Capability::MultiView => "multiview",
        Capability::DrawParameters => "shaderDrawParameters",
        Capability::ShaderLayer => "shaderOutputLayer",
        Capability::ShaderViewportIndex => "shaderOutputViewportIndex",
        Capability::VariablePointers => "variablePointers",
        Capability::VariablePointersStorageBuffer => "variablePointersStorageBuffer",
        Capability::StorageBuffer16BitAccess => "storageBuffer16BitAccess",
        Capability::UniformAndStorageBuffer16BitAccess => "uniformAndStorageBuffer16BitAccess",
        Capability::StoragePushConstant16 => "storagePushConstant16",
        Capability::StorageInputOutput16 => "storageInputOutput16",
        Capability::StorageBuffer8BitAccess => "storageBuffer8BitAccess",
        Capability::UniformAndStorageBuffer8BitAccess => "uniformAndStorageBuffer8BitAccess",
        Capability::StoragePushConstant8 => "storagePushConstant8",
        Capability::PhysicalStorageBufferAddresses => "bufferDeviceAddress",
        Capability::VulkanMemoryModel => "vulkanMemoryModel",
        Capability::VulkanMemoryModelDeviceScope => "vulkanMemoryModelDeviceScope",
        Capability::DemoteToHelperInvocation => "shaderDemoteToHelperInvocation",
        Capability::DotProduct => "shaderIntegerDotProduct",
        Capability::MeshShadingEXT => "meshShader",
        Capability::AtomicFloat16AddEXT => "shaderBufferFloat16AtomicAdd",
        Capability::AtomicFloat32AddEXT => "shaderBufferFloat32AtomicAdd",
        Capability::AtomicFloat64AddEXT => "shaderBufferFloat64AtomicAdd",
        Capability::AtomicFloat16MinMaxEXT => "shaderBufferFloat16AtomicMinMax",
        Capability::AtomicFloat32MinMaxEXT => "shaderBufferFloat32AtomicMinMax",
        Capability::AtomicFloat64MinMaxEXT => "shaderBufferFloat64AtomicMinMax",
        Capability::FragmentBarycentricKHR => "fragmentShaderBarycentric",
        Capability::RayQueryKHR => "rayQuery",
        Capability::RayTracingKHR => "rayTracingPipeline",
        Capability::CooperativeMatrixKHR => "cooperativeMatrix",
        Capability::TransformFeedback => "transformFeedback",
        Capability::WorkgroupMemoryExplicitLayoutKHR => "workgroupMemoryExplicitLayout",
        _ => return None,
    })
}

fn opencl_feature(capability: Capability) -> Option<&'static str> {
    Some(match capability {
        Capability::Float16 => "cl_khr_fp16",
        Capability::Float64 => "cl_khr_fp64",
        Capability::Int64Atomics => "cl_khr_int64_base_atomics",
        Capability::ImageBasic => "__opencl_c_images",
        Capability::ImageReadWrite => "__opencl_c_read_write_images",
        Capability::GenericPointer => "__opencl_c_generic_address_space",
        Capability::Groups => "__opencl_c_work_group_collective_functions",
        Capability::Pipes => "__opencl_c_pipes",
        Capability::DeviceEnqueue => "__opencl_c_device_enqueue",
        Capability::AtomicFloat32AddEXT
        | Capability::AtomicFloat64AddEXT
        | Capability::AtomicFloat32MinMaxEXT
        | Capability::AtomicFloat64MinMaxEXT => "cl_ext_float_atomics",
        _ => return None,
    })
}

/// The extensions that are not part of Vulkan 1.2.
fn vulkan_extension(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "SPV_EXT_mesh_shader" => "VK_EXT_mesh_shader",
        "SPV_EXT_shader_atomic_float_add" => "VK_EXT_shader_atomic_float",
        "SPV_EXT_shader_atomic_float_min_max" => "VK_EXT_shader_atomic_float2",
        "SPV_EXT_shader_atomic_float16_add" => "VK_EXT_shader_atomic_float2",
        "SPV_EXT_shader_image_int64" => "VK_EXT_shader_image_atomic_int64",
        "SPV_EXT_demote_to_helper_invocation" => "VK_EXT_shader_demote_to_helper_invocation",
        "SPV_EXT_shader_stencil_export" => "VK_EXT_shader_stencil_export",
        "SPV_EXT_fragment_shader_interlock" => "VK_EXT_fragment_shader_interlock",
        "SPV_KHR_terminate_invocation" => "VK_KHR_shader_terminate_invocation",
        "SPV_KHR_non_semantic_info" => "VK_KHR_shader_non_semantic_info",
        "SPV_KHR_integer_dot_product" => "VK_KHR_shader_integer_dot_product",
        "SPV_KHR_shader_clock" => "VK_KHR_shader_clock",
        "SPV_KHR_fragment_shader_barycentric" => "VK_KHR_fragment_shader_barycentric",
        "SPV_KHR_fragment_shading_rate" => "VK_KHR_fragment_shading_rate",
        "SPV_KHR_ray_query" => "VK_KHR_ray_query",
        "SPV_KHR_ray_tracing" => "VK_KHR_ray_tracing_pipeline",
        "SPV_KHR_cooperative_matrix" => "VK_KHR_cooperative_matrix",
        "SPV_KHR_workgroup_memory_explicit_layout" => "VK_KHR_workgroup_memory_explicit_layout",
        "SPV_KHR_float_controls2" => "VK_KHR_shader_float_controls2",
        _ => return None,
    })
}
