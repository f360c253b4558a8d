//! Shaders, as a pipeline takes them.

use std::ffi::CString;

use ash::vk;

use super::session::Session;
use crate::device::{DeviceError, Inputs, Result, Shader};
use crate::spirv::ExecutionModel;
use crate::spirv::reflect::{self, Reflection, ScalarKind, TypeKind};

/// A shader that is ready for a pipeline.
pub struct Stage {
    pub flags: vk::ShaderStageFlags,
    /// Of its whole module.
    pub reflection: Reflection,
    pub entry: reflect::Stage,
    module: vk::ShaderModule,
    name: CString,
}

impl Session<'_> {
    /// `reflections` has one for each shader.
    pub fn stages(&mut self, shaders: &[Shader<'_>], reflections: Vec<Reflection>) -> Result<Vec<Stage>> {
        let stage = |(position, reflection)| {
            let entry = entry_point(shaders, position, &reflection)?.clone();
            self.stage(shaders[position], reflection, entry)
        };
        reflections.into_iter().enumerate().map(stage).collect()
    }

    fn stage(&mut self, shader: Shader<'_>, reflection: Reflection, entry: reflect::Stage) -> Result<Stage> {
        let Some(flags) = entry.model.and_then(flags_of) else {
            return Err(DeviceError::Mismatch(format!("'{}' is not of a stage that can run here", entry.name)));
        };
        self.gpu.check_stage_limits(&reflection, &entry)?;
        self.gpu.check_matrices(&reflection, &entry)?;
        let words = shader.module.to_words();
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: the caller vouches for the module, and `check_support` has compared it with the device.
        let created = unsafe { self.device().create_shader_module(&info, None) };
        let module = self.own(created, ash::Device::destroy_shader_module)?;
        Ok(Stage { flags, reflection, entry, module, name: shader.c_name() })
    }
}

/// The stages of a module that is linked from GLSL are all called `main`, so each use of a name takes the next.
fn entry_point<'r>(shaders: &[Shader<'_>], position: usize, reflection: &'r Reflection) -> Result<&'r reflect::Stage> {
    let shader = shaders[position];
    let is_same = |other: &&Shader<'_>| other.entry_point == shader.entry_point && other.module == shader.module;
    let uses = shaders[..position].iter().filter(is_same).count();
    let next = reflection.entry_points.iter().filter(|stage| stage.name == shader.entry_point).nth(uses);
    next.map_or_else(|| shader.stage(reflection), Ok)
}

fn flags_of(model: ExecutionModel) -> Option<vk::ShaderStageFlags> {
    use vk::ShaderStageFlags as Flags;
    Some(match model {
        ExecutionModel::GLCompute => Flags::COMPUTE,
        ExecutionModel::Vertex => Flags::VERTEX,
        ExecutionModel::TessellationControl => Flags::TESSELLATION_CONTROL,
        ExecutionModel::TessellationEvaluation => Flags::TESSELLATION_EVALUATION,
        ExecutionModel::Geometry => Flags::GEOMETRY,
        ExecutionModel::TaskEXT => Flags::TASK_EXT,
        ExecutionModel::MeshEXT => Flags::MESH_EXT,
        ExecutionModel::Fragment => Flags::FRAGMENT,
        ExecutionModel::RayGenerationKHR => Flags::RAYGEN_KHR,
        ExecutionModel::IntersectionKHR => Flags::INTERSECTION_KHR,
        ExecutionModel::AnyHitKHR => Flags::ANY_HIT_KHR,
        ExecutionModel::ClosestHitKHR => Flags::CLOSEST_HIT_KHR,
        ExecutionModel::MissKHR => Flags::MISS_KHR,
        ExecutionModel::CallableKHR => Flags::CALLABLE_KHR,
        _ => return None,
    })
}

impl Stage {
    /// The bytes that the host gives for a specialization constant, if the shader has it.
    fn constant_size(&self, id: u32) -> Option<u64> {
        let constant = self.reflection.specialization_constants.iter().find(|constant| constant.id == id)?;
        let ty = &self.reflection[constant.variable.ty];
        let is_bool = matches!(ty.kind, TypeKind::Scalar { kind: ScalarKind::Bool, .. });
        Some(if is_bool { size_of::<vk::Bool32>() as u64 } else { ty.size })
    }

    pub fn info<'a>(&'a self, specialization: &'a vk::SpecializationInfo<'a>) -> vk::PipelineShaderStageCreateInfo<'a> {
        let mut options = vk::PipelineShaderStageCreateFlags::empty();
        if self.entry.workgroup_size.is_some() && self.reflection.device_features.contains(&"computeFullSubgroups") {
            options |= vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS;
        }
        vk::PipelineShaderStageCreateInfo::default()
            .flags(options)
            .stage(self.flags)
            .module(self.module)
            .name(&self.name)
            .specialization_info(specialization)
    }
}

/// The entries and the data of a `VkSpecializationInfo`, with each constant once and at the size of its type.
pub fn specialization(stages: &[Stage], inputs: &Inputs) -> Result<(Vec<vk::SpecializationMapEntry>, Vec<u8>)> {
    let (mut entries, mut data) = (Vec::<vk::SpecializationMapEntry>::new(), Vec::new());
    for (id, bytes) in &inputs.specialization {
        let mismatch = |problem: String| Err(DeviceError::Mismatch(format!("specialization constant {id} {problem}")));
        if entries.iter().any(|entry| entry.constant_id == *id) {
            return mismatch("is given twice".into());
        }
        let mut sizes = stages.iter().filter_map(|stage| stage.constant_size(*id));
        if let Some(size) = sizes.find(|&size| size != bytes.len() as u64) {
            return mismatch(format!("needs {size} bytes, and has {}", bytes.len()));
        }
        entries.push(vk::SpecializationMapEntry { constant_id: *id, offset: data.len() as u32, size: bytes.len() });
        data.extend_from_slice(bytes);
    }
    Ok((entries, data))
}
