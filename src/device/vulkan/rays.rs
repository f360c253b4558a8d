//! Launches a ray generation shader, with the tables through which it reaches the other ray stages.

use ash::khr::ray_tracing_pipeline::Device as Functions;
use ash::vk::{self, RayTracingShaderGroupTypeKHR as GroupType, ShaderStageFlags as Flags};

use super::Device;
use super::bindings::Bindings;
use super::features::Profile;
use super::limits::{at_most, exceeds, product};
use super::session::Session;
use super::stages::{self, Stage};
use crate::device::{DeviceError, Inputs, Observer, Rays, Result, Shader, ShaderGroup};
use crate::spirv::StorageClass;

type Properties = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR<'static>;

/// In the order in which a launch takes them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Table {
    Generation,
    Misses,
    Hits,
    Callables,
}

impl Device {
    pub fn trace(
        &mut self,
        shaders: &[Shader<'_>],
        rays: &Rays,
        inputs: &mut Inputs,
        observer: &mut Observer,
    ) -> Result<()> {
        self.run(shaders, inputs, Profile::no_more, |session, stages, inputs| {
            if !session.gpu.enabled.has_feature("rayTracingPipeline") {
                return Err(DeviceError::Mismatch("the module lacks the capability for its ray stages".into()));
            }
            let properties: Properties = session.gpu.more_properties();
            check_limits(session.gpu, &properties, stages, rays.size)?;
            let functions = Functions::new(&session.gpu.owner.instance, session.device());
            let bindings = Bindings::new(session, stages, inputs, &mut observer.warnings)?;
            let pipeline = pipeline(session, &functions, stages, rays, inputs, bindings.layout)?;
            let [generation, misses, hits, callables] = tables(session, &functions, pipeline, stages, rays)?;
            let [x, y, z] = rays.size;
            session.run(inputs.timeout, observer, |session| {
                bindings.bind(session, vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline);
                // SAFETY: the pipeline and its inputs are bound, the tables hold its handles at the device's
                // alignments, and `check_limits` bounded the size.
                unsafe { functions.cmd_trace_rays(session.commands, &generation, &misses, &hits, &callables, x, y, z) };
            })?;
            bindings.copy_results(session, inputs);
            Ok(())
        })
    }
}

fn check_limits(gpu: &Device, properties: &Properties, stages: &[Stage], size: [u32; 3]) -> Result<()> {
    let (counts, sizes) =
        (gpu.properties.limits.max_compute_work_group_count, gpu.properties.limits.max_compute_work_group_size);
    let most: [u32; 3] = std::array::from_fn(|axis| counts[axis].saturating_mul(sizes[axis]));
    if exceeds(size, most) {
        return Err(DeviceError::Unsupported(format!("the device launches at most {most:?} rays, not {size:?}")));
    }
    at_most("rays in a launch", product(size), properties.max_ray_dispatch_invocation_count)?;
    for Stage { reflection, entry, .. } in stages {
        for attributes in entry.variables_in(StorageClass::HitAttributeKHR) {
            let bytes = reflection[attributes.ty].size as usize;
            at_most("bytes of hit attributes", bytes, properties.max_ray_hit_attribute_size)?;
        }
    }
    Ok(())
}

/// Rays may recurse as deeply as the device allows.
fn pipeline(
    session: &mut Session<'_>,
    functions: &Functions,
    stages: &[Stage],
    rays: &Rays,
    inputs: &Inputs,
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline> {
    let (entries, data) = stages::specialization(stages, inputs)?;
    let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
    let shaders: Vec<_> = stages.iter().map(|stage| stage.info(&specialization)).collect();
    let groups: Vec<_> = rays.groups.iter().map(|group| group_info(group, stages)).collect();
    let info = vk::RayTracingPipelineCreateInfoKHR::default()
        .stages(&shaders)
        .groups(&groups)
        .max_pipeline_ray_recursion_depth(session.gpu.more_properties::<Properties>().max_ray_recursion_depth)
        .layout(layout);
    let (now, cache) = (vk::DeferredOperationKHR::null(), vk::PipelineCache::null());
    // SAFETY: each group names stages of the kinds that its type takes, the layout was made from their reflection, and
    // the constants have the sizes of their types.
    let created = unsafe { functions.create_ray_tracing_pipelines(now, cache, &[info], None) };
    session.own_pipeline(created)
}

fn group_info(group: &ShaderGroup, stages: &[Stage]) -> vk::RayTracingShaderGroupCreateInfoKHR<'static> {
    let shader = |flags: Flags| {
        let found = group.shaders.iter().find(|&&position| flags.contains(stages[position].flags));
        found.map_or(vk::SHADER_UNUSED_KHR, |&position| position as u32)
    };
    let ty = match table_of(group, stages) {
        Table::Hits if shader(Flags::INTERSECTION_KHR) == vk::SHADER_UNUSED_KHR => GroupType::TRIANGLES_HIT_GROUP,
        Table::Hits => GroupType::PROCEDURAL_HIT_GROUP,
        _ => GroupType::GENERAL,
    };
    vk::RayTracingShaderGroupCreateInfoKHR::default()
        .ty(ty)
        .general_shader(shader(Flags::RAYGEN_KHR | Flags::MISS_KHR | Flags::CALLABLE_KHR))
        .closest_hit_shader(shader(Flags::CLOSEST_HIT_KHR))
        .any_hit_shader(shader(Flags::ANY_HIT_KHR))
        .intersection_shader(shader(Flags::INTERSECTION_KHR))
}

fn table_of(group: &ShaderGroup, stages: &[Stage]) -> Table {
    match group.shaders.first().map(|&position| stages[position].flags) {
        Some(Flags::RAYGEN_KHR) => Table::Generation,
        Some(Flags::MISS_KHR) => Table::Misses,
        Some(Flags::CALLABLE_KHR) => Table::Callables,
        _ => Table::Hits,
    }
}

fn tables(
    session: &mut Session<'_>,
    functions: &Functions,
    pipeline: vk::Pipeline,
    stages: &[Stage],
    rays: &Rays,
) -> Result<[vk::StridedDeviceAddressRegionKHR; 4]> {
    let properties: Properties = session.gpu.more_properties();
    let (count, size) = (rays.groups.len(), properties.shader_group_handle_size as usize);
    // SAFETY: the pipeline has so many groups, and there is room for a handle of each.
    let handles = unsafe { functions.get_ray_tracing_shader_group_handles(pipeline, 0, count as u32, count * size) }?;
    let mut region = |table| {
        let members =
            rays.groups.iter().zip(handles.chunks(size)).filter(|(group, _)| table_of(group, stages) == table);
        let entries: Vec<_> = members.map(|(group, handle)| [handle, &group.record].concat()).collect();
        upload(session, &properties, &entries)
    };
    Ok([region(Table::Generation)?, region(Table::Misses)?, region(Table::Hits)?, region(Table::Callables)?])
}

/// A table with no entries gets one of zeros, for which the device runs nothing.
fn upload(
    session: &mut Session<'_>,
    properties: &Properties,
    entries: &[Vec<u8>],
) -> Result<vk::StridedDeviceAddressRegionKHR> {
    let longest = entries.iter().map(Vec::len).max().unwrap_or(properties.shader_group_handle_size as usize);
    let stride = longest.next_multiple_of(properties.shader_group_handle_alignment as usize);
    at_most("bytes in a shader record with its handle", stride, properties.max_shader_group_stride)?;
    let mut bytes = vec![0; stride * entries.len().max(1)];
    for (place, entry) in bytes.chunks_mut(stride).zip(entries) {
        place[..entry.len()].copy_from_slice(entry);
    }
    let (usage, alignment) = (vk::BufferUsageFlags::SHADER_BINDING_TABLE_KHR, properties.shader_group_base_alignment);
    let device_address = session.addressed(&bytes, usage, alignment.into())?;
    Ok(vk::StridedDeviceAddressRegionKHR { device_address, stride: stride as u64, size: bytes.len() as u64 })
}
