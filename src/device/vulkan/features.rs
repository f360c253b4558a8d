//! What a device offers, and what is enabled on it, under the names that reflection uses.

use std::collections::BTreeSet;
use std::ffi::CStr;

use ash::{ext, khr, vk};

use crate::spirv::reflect::Reflection;
use crate::spirv::{Module, Version};

/// The extensions that modules may need, and that have no features.
const PLAIN_EXTENSIONS: [&CStr; 7] = [
    ext::post_depth_coverage::NAME,
    ext::shader_stencil_export::NAME,
    ext::shader_subgroup_ballot::NAME,
    ext::shader_subgroup_vote::NAME,
    ext::shader_viewport_index_layer::NAME,
    khr::deferred_host_operations::NAME,
    khr::shader_non_semantic_info::NAME,
];

/// A version of Vulkan, with extensions and features.
#[derive(Clone, PartialEq, Eq)]
pub struct Profile {
    pub version: u32,
    pub extensions: BTreeSet<String>,
    /// As [`key`] spells them.
    features: BTreeSet<String>,
}

/// The same for Vulkan's spelling of a feature and for that of its field.
pub fn key(name: &str) -> String {
    name.replace('_', "").to_ascii_lowercase()
}

impl Profile {
    /// What a device has, as far as modules can use it.
    pub fn offered(version: u32, extensions: BTreeSet<String>, features: &mut Features) -> Self {
        let present = features.flags().into_iter().filter(|(_, flag)| **flag == vk::TRUE);
        Self { version, extensions, features: present.map(|(name, _)| key(name)).collect() }
    }

    /// The least that runs these modules.
    pub fn needed<'a>(modules: impl Iterator<Item = (&'a Module, &'a Reflection)>) -> Self {
        let mut needed = Self { version: vk::API_VERSION_1_2, extensions: BTreeSet::new(), features: BTreeSet::new() };
        for (module, reflection) in modules {
            if module.version > Version::v1(5) {
                needed.version = vk::API_VERSION_1_3;
            }
            needed.extensions.extend(reflection.device_extensions.iter().map(|&name| name.into()));
            needed.features.extend(reflection.device_features.iter().map(|name| key(name)));
        }
        needed
    }

    /// The features of work that needs none beside those of its modules.
    pub fn no_more(&self) -> Vec<&'static str> {
        Vec::new()
    }

    pub fn has_feature(&self, name: &str) -> bool {
        self.features.contains(&key(name))
    }

    pub fn add_feature(&mut self, name: &str) {
        self.features.insert(key(name));
    }

    pub fn has_extension(&self, name: &CStr) -> bool {
        name.to_str().is_ok_and(|name| self.extensions.contains(name))
    }
}

/// Whether an extension is one that modules may need.
pub fn is_useful(extension: &CStr) -> bool {
    PLAIN_EXTENSIONS.contains(&extension) || Features::EXTENSIONS.contains(&extension)
}

/// Lists Vulkan's structures of features, each with the features in it that reflection may name. One that is not in
/// Vulkan 1.2 also has its extension, and whether Vulkan 1.3 includes it.
macro_rules! features {
    (core [$($core:ident)*] $($field:ident: $structure:ident $(in $extension:expr, $is_in_1_3:literal)? => [$($flag:ident)*])*) => {
        #[derive(Default)]
        pub struct Features {
            pub core: vk::PhysicalDeviceFeatures,
            $($field: vk::$structure<'static>,)*
        }

        impl Features {
            const EXTENSIONS: &[&CStr] = &[$($($extension,)?)*];

            /// Links the structures that a device of this version and with these extensions knows.
            pub fn chain(&mut self, version: u32, has: impl Fn(&CStr) -> bool) -> vk::PhysicalDeviceFeatures2<'_> {
                let mut chain = vk::PhysicalDeviceFeatures2::default().features(self.core);
                $(
                    self.$field.p_next = std::ptr::null_mut();
                    let is_known = [$(has($extension) || ($is_in_1_3 && version >= vk::API_VERSION_1_3))?];
                    if !is_known.contains(&false) {
                        chain = chain.push_next(&mut self.$field);
                    }
                )*
                chain
            }

            fn flags(&mut self) -> Vec<(&'static str, &mut vk::Bool32)> {
                vec![$((stringify!($core), &mut self.core.$core),)* $($((stringify!($flag), &mut self.$field.$flag),)*)*]
            }
        }
    };
}

features! {
    core [
        dual_src_blend fragment_stores_and_atomics geometry_shader image_cube_array multi_viewport sample_rate_shading
        shader_clip_distance shader_cull_distance shader_float64 shader_image_gather_extended shader_int16 shader_int64
        shader_resource_min_lod shader_resource_residency shader_sampled_image_array_dynamic_indexing
        shader_storage_buffer_array_dynamic_indexing shader_storage_image_array_dynamic_indexing
        shader_storage_image_multisample shader_storage_image_read_without_format
        shader_storage_image_write_without_format shader_tessellation_and_geometry_point_size
        shader_uniform_buffer_array_dynamic_indexing tessellation_shader vertex_pipeline_stores_and_atomics
    ]
    v1_1: PhysicalDeviceVulkan11Features => [
        multiview multiview_geometry_shader multiview_tessellation_shader shader_draw_parameters
        storage_buffer16_bit_access storage_input_output16 storage_push_constant16
        uniform_and_storage_buffer16_bit_access variable_pointers variable_pointers_storage_buffer
    ]
    v1_2: PhysicalDeviceVulkan12Features => [
        buffer_device_address runtime_descriptor_array scalar_block_layout shader_buffer_int64_atomics shader_float16
        shader_input_attachment_array_dynamic_indexing shader_input_attachment_array_non_uniform_indexing shader_int8
        shader_output_layer shader_output_viewport_index shader_sampled_image_array_non_uniform_indexing
        shader_shared_int64_atomics shader_storage_buffer_array_non_uniform_indexing
        shader_storage_image_array_non_uniform_indexing shader_storage_texel_buffer_array_dynamic_indexing
        shader_storage_texel_buffer_array_non_uniform_indexing shader_subgroup_extended_types
        shader_uniform_buffer_array_non_uniform_indexing shader_uniform_texel_buffer_array_dynamic_indexing
        shader_uniform_texel_buffer_array_non_uniform_indexing storage_buffer8_bit_access storage_push_constant8
        subgroup_broadcast_dynamic_id uniform_and_storage_buffer8_bit_access uniform_buffer_standard_layout
        vulkan_memory_model vulkan_memory_model_device_scope
    ]
    barycentric: PhysicalDeviceFragmentShaderBarycentricFeaturesKHR in khr::fragment_shader_barycentric::NAME, false => [
        fragment_shader_barycentric
    ]
    clock: PhysicalDeviceShaderClockFeaturesKHR in khr::shader_clock::NAME, false => [
        shader_device_clock shader_subgroup_clock
    ]
    cooperative_matrix: PhysicalDeviceCooperativeMatrixFeaturesKHR in khr::cooperative_matrix::NAME, false => [
        cooperative_matrix
    ]
    demote: PhysicalDeviceShaderDemoteToHelperInvocationFeatures
        in ext::shader_demote_to_helper_invocation::NAME, true => [shader_demote_to_helper_invocation]
    derivatives: PhysicalDeviceComputeShaderDerivativesFeaturesNV
        in ash::nv::compute_shader_derivatives::NAME, false => [
        compute_derivative_group_linear compute_derivative_group_quads
    ]
    dot_product: PhysicalDeviceShaderIntegerDotProductFeatures in khr::shader_integer_dot_product::NAME, true => [
        shader_integer_dot_product
    ]
    expect: PhysicalDeviceShaderExpectAssumeFeaturesKHR in khr::shader_expect_assume::NAME, false => [
        shader_expect_assume
    ]
    explicit_layout: PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR
        in khr::workgroup_memory_explicit_layout::NAME, false => [
        workgroup_memory_explicit_layout workgroup_memory_explicit_layout16_bit_access
        workgroup_memory_explicit_layout8_bit_access
    ]
    float_atomics: PhysicalDeviceShaderAtomicFloatFeaturesEXT in ext::shader_atomic_float::NAME, false => [
        shader_buffer_float32_atomic_add shader_buffer_float32_atomics shader_buffer_float64_atomic_add
        shader_buffer_float64_atomics shader_image_float32_atomic_add shader_image_float32_atomics
        shader_shared_float32_atomic_add shader_shared_float32_atomics shader_shared_float64_atomic_add
        shader_shared_float64_atomics
    ]
    float_atomics2: PhysicalDeviceShaderAtomicFloat2FeaturesEXT in ext::shader_atomic_float2::NAME, false => [
        shader_buffer_float16_atomic_add shader_buffer_float16_atomic_min_max shader_buffer_float16_atomics
        shader_buffer_float32_atomic_min_max shader_buffer_float64_atomic_min_max shader_image_float32_atomic_min_max
        shader_shared_float16_atomic_add shader_shared_float16_atomic_min_max shader_shared_float16_atomics
        shader_shared_float32_atomic_min_max shader_shared_float64_atomic_min_max
    ]
    float_controls: PhysicalDeviceShaderFloatControls2FeaturesKHR in khr::shader_float_controls2::NAME, false => [
        shader_float_controls2
    ]
    image_atomics: PhysicalDeviceShaderImageAtomicInt64FeaturesEXT in ext::shader_image_atomic_int64::NAME, false => [
        shader_image_int64_atomics
    ]
    image_robustness: PhysicalDeviceImageRobustnessFeatures in ext::image_robustness::NAME, true => []
    interlock: PhysicalDeviceFragmentShaderInterlockFeaturesEXT in ext::fragment_shader_interlock::NAME, false => [
        fragment_shader_pixel_interlock fragment_shader_sample_interlock fragment_shader_shading_rate_interlock
    ]
    maintenance4: PhysicalDeviceMaintenance4Features in khr::maintenance4::NAME, true => [maintenance4]
    mesh: PhysicalDeviceMeshShaderFeaturesEXT in ext::mesh_shader::NAME, false => [
        mesh_shader multiview_mesh_shader primitive_fragment_shading_rate_mesh_shader task_shader
    ]
    portability: PhysicalDevicePortabilitySubsetFeaturesKHR in khr::portability_subset::NAME, false => []
    position_fetch: PhysicalDeviceRayTracingPositionFetchFeaturesKHR in khr::ray_tracing_position_fetch::NAME, false => [
        ray_tracing_position_fetch
    ]
    quad_control: PhysicalDeviceShaderQuadControlFeaturesKHR in khr::shader_quad_control::NAME, false => [
        shader_quad_control
    ]
    ray_maintenance: PhysicalDeviceRayTracingMaintenance1FeaturesKHR in khr::ray_tracing_maintenance1::NAME, false => [
        ray_tracing_maintenance1
    ]
    ray_pipeline: PhysicalDeviceRayTracingPipelineFeaturesKHR in khr::ray_tracing_pipeline::NAME, false => [
        ray_tracing_pipeline ray_traversal_primitive_culling
    ]
    ray_query: PhysicalDeviceRayQueryFeaturesKHR in khr::ray_query::NAME, false => [ray_query]
    reconvergence: PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR
        in khr::shader_maximal_reconvergence::NAME, false => [shader_maximal_reconvergence]
    rotate: PhysicalDeviceShaderSubgroupRotateFeaturesKHR in khr::shader_subgroup_rotate::NAME, false => [
        shader_subgroup_rotate shader_subgroup_rotate_clustered
    ]
    shading_rate: PhysicalDeviceFragmentShadingRateFeaturesKHR in khr::fragment_shading_rate::NAME, false => [
        pipeline_fragment_shading_rate primitive_fragment_shading_rate
    ]
    structures: PhysicalDeviceAccelerationStructureFeaturesKHR in khr::acceleration_structure::NAME, false => [
        acceleration_structure
    ]
    subgroup_size: PhysicalDeviceSubgroupSizeControlFeatures in ext::subgroup_size_control::NAME, true => [
        compute_full_subgroups
    ]
    terminate: PhysicalDeviceShaderTerminateInvocationFeatures in khr::shader_terminate_invocation::NAME, true => [
        shader_terminate_invocation
    ]
    uniform_flow: PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR
        in khr::shader_subgroup_uniform_control_flow::NAME, false => [shader_subgroup_uniform_control_flow]
    zeroed_memory: PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures
        in khr::zero_initialize_workgroup_memory::NAME, true => [shader_zero_initialize_workgroup_memory]
}

impl Features {
    /// Those of a profile. Buffers stay as robust as they are here, which allows a module nothing, and a device
    /// that is short of Vulkan keeps as much of that as it has.
    pub fn narrowed(&self, profile: &Profile) -> Self {
        let mut narrowed = Self { portability: self.portability, ..Self::default() };
        narrowed.core.robust_buffer_access = self.core.robust_buffer_access;
        for (name, flag) in narrowed.flags() {
            *flag = profile.has_feature(name).into();
        }
        narrowed
    }
}

/// The properties that reflection may name, and that a device lacks.
pub fn missing_properties(
    v1_1: &vk::PhysicalDeviceVulkan11Properties<'_>,
    v1_2: &vk::PhysicalDeviceVulkan12Properties<'_>,
) -> Vec<String> {
    macro_rules! flags {
        ($owner:ident: $($flag:ident)*) => { [$((stringify!($flag), $owner.$flag == vk::TRUE)),*] };
    }
    macro_rules! operations {
        ($($bit:ident)*) => {
            [$((
                concat!("VK_SUBGROUP_FEATURE_", stringify!($bit), "_BIT"),
                v1_1.subgroup_supported_operations.contains(vk::SubgroupFeatureFlags::$bit),
            )),*]
        };
    }
    let floats = flags!(v1_2:
        shader_denorm_flush_to_zero_float16 shader_denorm_flush_to_zero_float32 shader_denorm_flush_to_zero_float64
        shader_denorm_preserve_float16 shader_denorm_preserve_float32 shader_denorm_preserve_float64
        shader_rounding_mode_rte_float16 shader_rounding_mode_rte_float32 shader_rounding_mode_rte_float64
        shader_rounding_mode_rtz_float16 shader_rounding_mode_rtz_float32 shader_rounding_mode_rtz_float64
        shader_signed_zero_inf_nan_preserve_float16 shader_signed_zero_inf_nan_preserve_float32
        shader_signed_zero_inf_nan_preserve_float64
    );
    let subgroups = operations!(BASIC VOTE ARITHMETIC BALLOT SHUFFLE SHUFFLE_RELATIVE CLUSTERED QUAD);
    let all = floats.into_iter().chain(subgroups).chain(flags!(v1_1: subgroup_quad_operations_in_all_stages));
    all.filter(|&(_, is_present)| !is_present).map(|(name, _)| key(name)).collect()
}
