//! Refuses work that is past a device's limits. A driver checks none of them, and may crash.
//!
//! Where there is someone to warn, a buffer's size gets only a warning: drivers that state a small range still run
//! buffers beyond it.

use ash::vk;

use super::Device;
use crate::device::{DeviceError, Primitives, Result, Scene, Topology, job};
use crate::spirv::reflect::{Reflection, Stage};
use crate::spirv::{ExecutionMode, ExecutionModel};

pub fn at_most(what: &str, needed: usize, limit: u32) -> Result<()> {
    if needed > limit as usize {
        return Err(DeviceError::Unsupported(format!("the device allows {limit} {what}, and this needs {needed}")));
    }
    Ok(())
}

pub fn exceeds(values: [u32; 3], limits: [u32; 3]) -> bool {
    values.into_iter().zip(limits).any(|(value, limit)| value > limit)
}

pub fn product(values: [u32; 3]) -> usize {
    values.into_iter().fold(1, |product, value| product.saturating_mul(value as usize))
}

fn check_group_counts(groups: [u32; 3], most: [u32; 3]) -> Result<()> {
    if exceeds(groups, most) {
        return Err(DeviceError::Unsupported(format!("the device runs at most {most:?} workgroups, not {groups:?}")));
    }
    Ok(())
}

impl Device {
    pub(super) fn check_stage_limits(&self, reflection: &Reflection, stage: &Stage) -> Result<()> {
        if let Some(ty) = reflection.types.iter().find(|ty| ty.is_specialized_away()) {
            return Err(DeviceError::Mismatch(format!("a specialization constant leaves '{}' with no items", ty.name)));
        }
        let limits = &self.properties.limits;
        job::check_workgroup_memory(reflection, stage, 0, limits.max_compute_shared_memory_size.into())?;
        let check = |what, mode, limit| at_most(what, stage.mode(mode).unwrap_or(0) as usize, limit);
        let vertices = ExecutionMode::OutputVertices;
        match stage.model {
            Some(ExecutionModel::TessellationControl | ExecutionModel::TessellationEvaluation) => {
                check("vertices in a patch", vertices, limits.max_tessellation_patch_size)
            }
            Some(ExecutionModel::Geometry) => {
                check("geometry invocations", ExecutionMode::Invocations, limits.max_geometry_shader_invocations)?;
                check("vertices from a geometry shader", vertices, limits.max_geometry_output_vertices)
            }
            Some(ExecutionModel::MeshEXT) => {
                let mesh: vk::PhysicalDeviceMeshShaderPropertiesEXT = self.more_properties();
                check("vertices in a mesh", vertices, mesh.max_mesh_output_vertices)?;
                check("primitives in a mesh", ExecutionMode::OutputPrimitivesEXT, mesh.max_mesh_output_primitives)
            }
            _ => Ok(()),
        }
    }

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
    pub(super) fn check_geometry_limits(&self, scene: &Scene, topology: Topology, has_task_shader: bool) -> Result<()> {
        let limits = &self.properties.limits;
        if let Topology::Patches(size) = topology {
            at_most("vertices in a patch", size as usize, limits.max_tessellation_patch_size)?;
        }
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
                let mesh: vk::PhysicalDeviceMeshShaderPropertiesEXT = self.more_properties();
                let (each_axis, total) = if has_task_shader {
                    (mesh.max_task_work_group_count, mesh.max_task_work_group_total_count)
                } else {
                    (mesh.max_mesh_work_group_count, mesh.max_mesh_work_group_total_count)
                };
                check_group_counts(groups, each_axis)?;
                at_most("workgroups in all", product(groups), total)
            }
        }
    }

    pub(super) fn check_target_limits(&self, scene: &Scene) -> Result<()> {
        let limits = &self.properties.limits;
        if scene.size[0] > limits.max_framebuffer_width || scene.size[1] > limits.max_framebuffer_height {
            return Err(image_too_large());
        }
        at_most("layers", scene.layers as usize, limits.max_framebuffer_layers)?;
        at_most("viewports", scene.viewports as usize, limits.max_viewports)?;
        if scene.blends {
            at_most("render targets with two sources", scene.colours.len(), limits.max_fragment_dual_src_attachments)?;
            if let Some(target) = scene.colours.iter().flatten().find(|target| !self.can_blend_onto(target.format)) {
                let message = format!("the device cannot blend onto a target of the format {:?}", target.format);
                return Err(DeviceError::Unsupported(message));
            }
        }
        at_most("render targets", scene.colours.len(), limits.max_color_attachments)
    }

    pub(super) fn check_view_limits(&self, views: u32, has_mesh_shader: bool) -> Result<()> {
        let mut most = self.more_properties::<vk::PhysicalDeviceVulkan11Properties>().max_multiview_view_count;
        if has_mesh_shader {
            let mesh: vk::PhysicalDeviceMeshShaderPropertiesEXT = self.more_properties();
            most = most.min(mesh.max_mesh_multiview_view_count);
        }
        // A mask has a bit for each.
        at_most("views", views as usize, most.min(u32::BITS))
    }

    pub(super) fn check_range(&self, kind: vk::DescriptorType, bytes: usize) -> Result<()> {
        let (name, limit) = match kind {
            vk::DescriptorType::UNIFORM_BUFFER => ("uniform", self.properties.limits.max_uniform_buffer_range),
            vk::DescriptorType::STORAGE_BUFFER => ("storage", self.properties.limits.max_storage_buffer_range),
            _ => return Ok(()),
        };
        if bytes > limit as usize {
            let message = format!("the device allows {limit} bytes in a {name} buffer, and one has {bytes}");
            return Err(DeviceError::Unsupported(message));
        }
        Ok(())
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
        let storage_images = [Type::STORAGE_IMAGE, Type::STORAGE_TEXEL_BUFFER];
        check_count("storage images", &storage_images, limits.max_per_stage_descriptor_storage_images)?;
        check_count(
            "sampled images",
            &[Type::SAMPLED_IMAGE, Type::UNIFORM_TEXEL_BUFFER, combined],
            limits.max_per_stage_descriptor_sampled_images,
        )?;
        check_count("subpass inputs", &[Type::INPUT_ATTACHMENT], limits.max_per_stage_descriptor_input_attachments)?;
        if self.enabled.has_feature("accelerationStructure") {
            let properties: vk::PhysicalDeviceAccelerationStructurePropertiesKHR = self.more_properties();
            let most = properties.max_per_stage_descriptor_acceleration_structures;
            check_count("acceleration structures", &[Type::ACCELERATION_STRUCTURE_KHR], most)?;
        }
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
