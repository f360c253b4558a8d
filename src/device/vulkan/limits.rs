//! Refuses work that is past a device's limits. A driver checks none of them, and may crash.
//!
//! A buffer's size gets only a warning: drivers that state a small range still run buffers beyond it.

use ash::vk;

use super::Device;
use crate::device::{DeviceError, Primitives, Result, Scene};

fn at_most(what: &str, needed: usize, limit: u32) -> Result<()> {
    if needed > limit as usize {
        return Err(DeviceError::Unsupported(format!("the device allows {limit} {what}, and this needs {needed}")));
    }
    Ok(())
}

fn exceeds(values: [u32; 3], limits: [u32; 3]) -> bool {
    values.into_iter().zip(limits).any(|(value, limit)| value > limit)
}

fn product(values: [u32; 3]) -> usize {
    values.into_iter().fold(1, |product, value| product.saturating_mul(value as usize))
}

fn check_group_counts(groups: [u32; 3], most: [u32; 3]) -> Result<()> {
    if exceeds(groups, most) {
        return Err(DeviceError::Unsupported(format!("the device runs at most {most:?} workgroups, not {groups:?}")));
    }
    Ok(())
}

impl Device {
    pub(super) fn check_dispatch_limits(&self, groups: [u32; 3], size: [u32; 3]) -> Result<()> {
        let limits = &self.properties.limits;
        check_group_counts(groups, limits.max_compute_work_group_count)?;
        if size.contains(&0) {
            return Err(DeviceError::Mismatch(format!("a workgroup of {size:?} has no invocations")));
        }
        let most_invocations = limits.max_compute_work_group_invocations;
        if exceeds(size, limits.max_compute_work_group_size) || product(size) > most_invocations as usize {
            return Err(DeviceError::Unsupported(format!(
                "a workgroup of {size:?} is too large for the device, which allows {most_invocations} invocations"
            )));
        }
        Ok(())
    }

    /// With a task shader, the workgroups are its own and not the mesh shader's.
    pub(super) fn check_geometry_limits(&self, scene: &Scene, has_task_shader: bool) -> Result<()> {
        let (limits, mesh) = (&self.properties.limits, &self.mesh_limits);
        match scene.primitives {
            Primitives::Vertices(_) => {
                if let Some(input) = scene.attributes.iter().find(|input| !self.takes_vertex_input(input.lanes)) {
                    let message =
                        format!("the device takes no vertex input of the type at location {}", input.location);
                    return Err(DeviceError::Unsupported(message));
                }
                let locations = scene.attributes.iter().map(|input| input.location as usize + 1).max();
                let most = limits.max_vertex_input_attributes.min(limits.max_vertex_input_bindings);
                at_most("vertex attributes", locations.unwrap_or(0), most)
            }
            Primitives::Meshes(groups) => {
                let most = if has_task_shader { mesh.task_groups } else { mesh.mesh_groups };
                check_group_counts(groups, most.each_axis)?;
                at_most("workgroups in all", product(groups), most.total)
            }
        }
    }

    pub(super) fn check_target_limits(&self, scene: &Scene) -> Result<()> {
        let limits = &self.properties.limits;
        if scene.size[0] > limits.max_framebuffer_width || scene.size[1] > limits.max_framebuffer_height {
            return Err(image_too_large());
        }
        at_most("render targets", scene.colours.len(), limits.max_color_attachments)
    }

    pub(super) fn excess_of_range(&self, kind: vk::DescriptorType, bytes: usize) -> Option<String> {
        let (name, limit) = match kind {
            vk::DescriptorType::UNIFORM_BUFFER => ("uniform", self.properties.limits.max_uniform_buffer_range),
            _ => ("storage", self.properties.limits.max_storage_buffer_range),
        };
        (bytes > limit as usize).then(|| {
            format!(
                "the device allows {limit} bytes in a {name} buffer, and one has {bytes}, so the results may be wrong"
            )
        })
    }

    /// Every stage sees every descriptor, so the limits for one stage apply to them all.
    pub(super) fn check_descriptor_limits(&self, sizes: &[vk::DescriptorPoolSize]) -> Result<()> {
        use vk::DescriptorType as Type;
        let check_count = |what, types: &[Type], limit| {
            let counts =
                sizes.iter().filter(|size| types.contains(&size.ty)).map(|size| size.descriptor_count as usize);
            at_most(what, counts.sum(), limit)
        };
        let (limits, combined) = (&self.properties.limits, Type::COMBINED_IMAGE_SAMPLER);
        check_count("uniform buffers", &[Type::UNIFORM_BUFFER], limits.max_per_stage_descriptor_uniform_buffers)?;
        check_count("storage buffers", &[Type::STORAGE_BUFFER], limits.max_per_stage_descriptor_storage_buffers)?;
        check_count("storage images", &[Type::STORAGE_IMAGE], limits.max_per_stage_descriptor_storage_images)?;
        check_count(
            "sampled images",
            &[Type::SAMPLED_IMAGE, combined],
            limits.max_per_stage_descriptor_sampled_images,
        )?;
        check_count("samplers", &[Type::SAMPLER, combined], limits.max_per_stage_descriptor_samplers)
    }

    pub(super) fn check_image_limits(&self, info: &vk::ImageCreateInfo<'_>) -> Result<()> {
        let &vk::ImageCreateInfo { format, image_type, tiling, usage, flags, extent, samples, .. } = info;
        let instance = &self.owner.instance;
        // SAFETY: the physical device is of this instance, and `Session::texture` and `draw` give some usage.
        let offered = unsafe {
            instance.get_physical_device_image_format_properties(
                self.physical,
                format,
                image_type,
                tiling,
                usage,
                flags,
            )
        };
        let offered = match offered {
            Ok(offered) if offered.sample_counts.contains(samples) => offered,
            Ok(_) | Err(vk::Result::ERROR_FORMAT_NOT_SUPPORTED) => {
                return Err(DeviceError::Unsupported("the device lacks this use of an image of this format".into()));
            }
            Err(error) => return Err(error.into()),
        };
        let sides = |extent: vk::Extent3D| [extent.width, extent.height, extent.depth];
        if exceeds(sides(extent), sides(offered.max_extent)) || info.array_layers > offered.max_array_layers {
            return Err(image_too_large());
        }
        Ok(())
    }
}

fn image_too_large() -> DeviceError {
    DeviceError::Unsupported("an image is larger than the device allows".into())
}

/// All zero for a device without mesh shaders.
#[derive(Default)]
pub struct MeshLimits {
    task_groups: GroupLimits,
    mesh_groups: GroupLimits,
}

#[derive(Clone, Copy, Default)]
struct GroupLimits {
    each_axis: [u32; 3],
    total: u32,
}

impl MeshLimits {
    pub fn new(properties: &vk::PhysicalDeviceMeshShaderPropertiesEXT<'_>) -> Self {
        Self {
            task_groups: GroupLimits {
                each_axis: properties.max_task_work_group_count,
                total: properties.max_task_work_group_total_count,
            },
            mesh_groups: GroupLimits {
                each_axis: properties.max_mesh_work_group_count,
                total: properties.max_mesh_work_group_total_count,
            },
        }
    }
}
