//! The names by which devices offer SPIR-V's capabilities and extensions.

use rspirv::spirv::{Capability, ExecutionMode};

use crate::spirv::reflect::DescriptorType;

/// The extensions that a device can enable only together with another. No row adds what an earlier one looks for.
pub const DEPENDENCIES: [(&str, &str); 7] = [
    ("VK_KHR_ray_tracing_maintenance1", "VK_KHR_acceleration_structure"),
    ("VK_KHR_ray_tracing_position_fetch", "VK_KHR_acceleration_structure"),
    ("VK_KHR_ray_tracing_pipeline", "VK_KHR_acceleration_structure"),
    ("VK_KHR_ray_query", "VK_KHR_acceleration_structure"),
    ("VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations"),
    ("VK_EXT_shader_atomic_float2", "VK_EXT_shader_atomic_float"),
    ("VK_KHR_shader_quad_control", "VK_KHR_shader_maximal_reconvergence"),
];

/// The feature that a capability needs, whatever the module does with it.
pub fn vulkan_feature(capability: Capability) -> Option<&'static str> {
    Some(match capability {
        Capability::Float16 => "shaderFloat16",
        Capability::Float64 => "shaderFloat64",
        Capability::Int8 => "shaderInt8",
        Capability::Int16 => "shaderInt16",
        Capability::Int64 => "shaderInt64",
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
        Capability::InputAttachmentArrayDynamicIndexing => "shaderInputAttachmentArrayDynamicIndexing",
        Capability::UniformTexelBufferArrayDynamicIndexing => "shaderUniformTexelBufferArrayDynamicIndexing",
        Capability::StorageTexelBufferArrayDynamicIndexing => "shaderStorageTexelBufferArrayDynamicIndexing",
        Capability::InputAttachmentArrayNonUniformIndexing => "shaderInputAttachmentArrayNonUniformIndexing",
        Capability::UniformTexelBufferArrayNonUniformIndexing => "shaderUniformTexelBufferArrayNonUniformIndexing",
        Capability::StorageTexelBufferArrayNonUniformIndexing => "shaderStorageTexelBufferArrayNonUniformIndexing",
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
        Capability::DotProduct
        | Capability::DotProductInputAll
        | Capability::DotProductInput4x8Bit
        | Capability::DotProductInput4x8BitPacked => "shaderIntegerDotProduct",
        Capability::MeshShadingEXT => "meshShader",
        Capability::FragmentBarycentricKHR => "fragmentShaderBarycentric",
        Capability::RayQueryKHR => "rayQuery",
        Capability::RayTracingKHR => "rayTracingPipeline",
        Capability::RayTracingPositionFetchKHR | Capability::RayQueryPositionFetchKHR => "rayTracingPositionFetch",
        Capability::RayCullMaskKHR => "rayTracingMaintenance1",
        Capability::CooperativeMatrixKHR => "cooperativeMatrix",
        Capability::TransformFeedback => "transformFeedback",
        Capability::WorkgroupMemoryExplicitLayoutKHR => "workgroupMemoryExplicitLayout",
        Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR => "workgroupMemoryExplicitLayout8BitAccess",
        Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR => "workgroupMemoryExplicitLayout16BitAccess",
        Capability::GeometryStreams => "geometryStreams",
        Capability::FragmentShaderSampleInterlockEXT => "fragmentShaderSampleInterlock",
        Capability::FragmentShaderPixelInterlockEXT => "fragmentShaderPixelInterlock",
        Capability::FragmentShaderShadingRateInterlockEXT => "fragmentShaderShadingRateInterlock",
        Capability::FragmentShadingRateKHR => "pipelineFragmentShadingRate",
        Capability::FragmentDensityEXT => "fragmentDensityMap",
        Capability::ComputeDerivativeGroupQuadsKHR => "computeDerivativeGroupQuads",
        Capability::ComputeDerivativeGroupLinearKHR => "computeDerivativeGroupLinear",
        Capability::GroupNonUniformRotateKHR => "shaderSubgroupRotate",
        Capability::QuadControlKHR => "shaderQuadControl",
        Capability::ExpectAssumeKHR => "shaderExpectAssume",
        Capability::FloatControls2 => "shaderFloatControls2",
        _ => return None,
    })
}

/// The feature that an array of descriptors needs for an index that is not constant.
pub fn dynamic_indexing(descriptor: DescriptorType) -> Option<&'static str> {
    use DescriptorType::{CombinedImageSampler, SampledImage, Sampler};
    vulkan_feature(match descriptor {
        Sampler | CombinedImageSampler | SampledImage => Capability::SampledImageArrayDynamicIndexing,
        DescriptorType::StorageImage => Capability::StorageImageArrayDynamicIndexing,
        DescriptorType::UniformTexelBuffer => Capability::UniformTexelBufferArrayDynamicIndexing,
        DescriptorType::StorageTexelBuffer => Capability::StorageTexelBufferArrayDynamicIndexing,
        DescriptorType::UniformBuffer => Capability::UniformBufferArrayDynamicIndexing,
        DescriptorType::StorageBuffer => Capability::StorageBufferArrayDynamicIndexing,
        DescriptorType::InputAttachment => Capability::InputAttachmentArrayDynamicIndexing,
        DescriptorType::AccelerationStructure => return None,
    })
}

/// The bit of `subgroupSupportedOperations` that a capability needs.
pub fn subgroup_operation(capability: Capability) -> Option<&'static str> {
    Some(match capability {
        Capability::GroupNonUniform => "VK_SUBGROUP_FEATURE_BASIC_BIT",
        Capability::GroupNonUniformVote => "VK_SUBGROUP_FEATURE_VOTE_BIT",
        Capability::GroupNonUniformArithmetic => "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
        Capability::GroupNonUniformBallot => "VK_SUBGROUP_FEATURE_BALLOT_BIT",
        Capability::GroupNonUniformShuffle => "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
        Capability::GroupNonUniformShuffleRelative => "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
        Capability::GroupNonUniformClustered => "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",
        Capability::GroupNonUniformQuad => "VK_SUBGROUP_FEATURE_QUAD_BIT",
        _ => return None,
    })
}

pub fn feature_of_mode(mode: ExecutionMode) -> Option<&'static str> {
    Some(match mode {
        ExecutionMode::LocalSizeId => "maintenance4",
        ExecutionMode::SubgroupUniformControlFlowKHR => "shaderSubgroupUniformControlFlow",
        ExecutionMode::MaximallyReconvergesKHR => "shaderMaximalReconvergence",
        ExecutionMode::EarlyAndLateFragmentTestsAMD => "shaderEarlyAndLateFragmentTests",
        _ => return None,
    })
}

/// The property that a mode needs for floats of a width.
pub fn property_of_mode(mode: ExecutionMode, bits: u32) -> Option<&'static str> {
    macro_rules! widths {
        ($stem:literal) => {
            [concat!($stem, "Float16"), concat!($stem, "Float32"), concat!($stem, "Float64")]
        };
    }
    let names = match mode {
        ExecutionMode::SignedZeroInfNanPreserve => widths!("shaderSignedZeroInfNanPreserve"),
        ExecutionMode::DenormPreserve => widths!("shaderDenormPreserve"),
        ExecutionMode::DenormFlushToZero => widths!("shaderDenormFlushToZero"),
        ExecutionMode::RoundingModeRTE => widths!("shaderRoundingModeRTE"),
        ExecutionMode::RoundingModeRTZ => widths!("shaderRoundingModeRTZ"),
        _ => return None,
    };
    Some(names[[16, 32, 64].iter().position(|&width| width == bits)?])
}

/// The extension that has a feature, where no extension of SPIR-V implies it, and whether Vulkan 1.3 includes it.
pub fn extension_of_feature(feature: &str) -> Option<(&'static str, bool)> {
    Some(match feature {
        "maintenance4" => ("VK_KHR_maintenance4", true),
        "computeFullSubgroups" => ("VK_EXT_subgroup_size_control", true),
        "rayTraversalPrimitiveCulling" => ("VK_KHR_ray_tracing_pipeline", false),
        "maintenance8" => ("VK_KHR_maintenance8", false),
        "shaderZeroInitializeWorkgroupMemory" => ("VK_KHR_zero_initialize_workgroup_memory", true),
        "transformFeedback" | "geometryStreams" => ("VK_EXT_transform_feedback", false),
        _ => return None,
    })
}

pub fn opencl_feature(capability: Capability) -> Option<&'static str> {
    Some(match capability {
        Capability::Float16 => "cl_khr_fp16",
        Capability::Float64 => "cl_khr_fp64",
        Capability::Int64Atomics => "cl_khr_int64_base_atomics",
        Capability::ImageBasic => "__opencl_c_images",
        Capability::ImageReadWrite => "__opencl_c_read_write_images",
        Capability::GenericPointer => "__opencl_c_generic_address_space",
        Capability::Groups => "__opencl_c_work_group_collective_functions",
        Capability::GroupNonUniformVote => "cl_khr_subgroup_non_uniform_vote",
        Capability::GroupNonUniformBallot => "cl_khr_subgroup_ballot",
        Capability::GroupNonUniformArithmetic => "cl_khr_subgroup_non_uniform_arithmetic",
        Capability::GroupNonUniformShuffle => "cl_khr_subgroup_shuffle",
        Capability::GroupNonUniformShuffleRelative => "cl_khr_subgroup_shuffle_relative",
        Capability::GroupNonUniformClustered => "cl_khr_subgroup_clustered_reduce",
        Capability::DotProduct => "cl_khr_integer_dot_product",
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
pub fn vulkan_extension(extension: &str) -> Option<&'static str> {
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
        "SPV_KHR_ray_tracing_position_fetch" => "VK_KHR_ray_tracing_position_fetch",
        "SPV_KHR_ray_cull_mask" => "VK_KHR_ray_tracing_maintenance1",
        "SPV_KHR_cooperative_matrix" => "VK_KHR_cooperative_matrix",
        "SPV_KHR_workgroup_memory_explicit_layout" => "VK_KHR_workgroup_memory_explicit_layout",
        "SPV_KHR_float_controls2" => "VK_KHR_shader_float_controls2",
        "SPV_KHR_maximal_reconvergence" => "VK_KHR_shader_maximal_reconvergence",
        "SPV_KHR_subgroup_uniform_control_flow" => "VK_KHR_shader_subgroup_uniform_control_flow",
        "SPV_KHR_subgroup_rotate" => "VK_KHR_shader_subgroup_rotate",
        "SPV_KHR_quad_control" => "VK_KHR_shader_quad_control",
        "SPV_KHR_expect_assume" => "VK_KHR_shader_expect_assume",
        "SPV_KHR_shader_ballot" => "VK_EXT_shader_subgroup_ballot",
        "SPV_KHR_subgroup_vote" => "VK_EXT_shader_subgroup_vote",
        "SPV_KHR_post_depth_coverage" => "VK_EXT_post_depth_coverage",
        "SPV_KHR_compute_shader_derivatives" => "VK_KHR_compute_shader_derivatives",
        "SPV_NV_compute_shader_derivatives" => "VK_NV_compute_shader_derivatives",
        "SPV_EXT_shader_viewport_index_layer" => "VK_EXT_shader_viewport_index_layer",
        "SPV_EXT_fragment_invocation_density" => "VK_EXT_fragment_density_map",
        "SPV_EXT_fragment_fully_covered" => "VK_EXT_conservative_rasterization",
        "SPV_AMD_shader_early_and_late_fragment_tests" => "VK_AMD_shader_early_and_late_fragment_tests",
        _ => return None,
    })
}
