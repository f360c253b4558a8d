//! Declares the capabilities and extensions that instructions, operands and types need.

use rspirv::dr::Operand;
use rspirv::spirv::{self as spec, Capability, Dim, Op};

use super::fragment::Fragment;
use crate::diagnostic::Error;
use crate::gpu::Stages;
use crate::ir::{Shape, Space, Type};
use crate::spirv::grammar::OperandKind;
use crate::spirv::operands::OperandReader;
use crate::spirv::{Instruction, Section, enumerants};

/// The extensions that became core, and the minor version in which they did.
const PROMOTED: &[(&str, u8)] = &[
    ("SPV_KHR_16bit_storage", 3),
    ("SPV_KHR_device_group", 3),
    ("SPV_KHR_multiview", 3),
    ("SPV_KHR_shader_draw_parameters", 3),
    ("SPV_KHR_storage_buffer_storage_class", 3),
    ("SPV_KHR_variable_pointers", 3),
    ("SPV_GOOGLE_decorate_string", 4),
    ("SPV_GOOGLE_hlsl_functionality1", 4),
    ("SPV_KHR_float_controls", 4),
    ("SPV_KHR_no_integer_wrap_decoration", 4),
    ("SPV_EXT_descriptor_indexing", 5),
    ("SPV_KHR_8bit_storage", 5),
    ("SPV_KHR_physical_storage_buffer", 5),
    ("SPV_KHR_vulkan_memory_model", 5),
    ("SPV_EXT_demote_to_helper_invocation", 6),
    ("SPV_KHR_integer_dot_product", 6),
    ("SPV_KHR_non_semantic_info", 6),
    ("SPV_KHR_terminate_invocation", 6),
];

/// Whether only one vendor's extensions have a capability.
fn is_one_vendors(capability: Capability) -> bool {
    let extensions = Operand::Capability(capability).required_extensions();
    !extensions.is_empty() && !extensions.iter().any(|name| name.starts_with("SPV_KHR") || name.starts_with("SPV_EXT"))
}

impl Fragment<'_> {
    /// Declares a capability with its extension, or fails at the current span if the target rules it out.
    pub fn require(&mut self, capability: Capability) {
        use Capability::*;
        let capability = match capability {
            ShaderLayer | ShaderViewportIndex if self.version() < 5 => ShaderViewportIndexLayerEXT,
            _ => capability,
        };
        if self.capabilities.contains(&capability) {
            return;
        }
        self.check_webgpu_capability(capability);
        self.capabilities.push(capability);
        self.push(Section::Capabilities, Op::Capability, &[capability as u32]);
        self.require_any_extension(&Operand::Capability(capability).required_extensions());
        // Its own extension only adds a width to the instruction of this one.
        if capability == AtomicFloat16AddEXT {
            self.require_extension("SPV_EXT_shader_atomic_float_add");
        }
        let what = || format!("the capability {capability:?}");
        match capability {
            _ if (GroupNonUniform..=GroupNonUniformQuad).contains(&capability) => self.require_version(3, what),
            MeshShadingEXT | RayTracingKHR | WorkgroupMemoryExplicitLayoutKHR => self.require_version(4, what),
            _ => {}
        }
        let target = self.context.options.target;
        let is_named = |feature: &&&str| feature.replace('_', "").eq_ignore_ascii_case(&format!("{capability:?}"));
        if let Some(feature) = target.forbidden.iter().find(is_named) {
            self.fail_as_forbidden(&what(), feature);
        } else if capability == if self.is_opencl() { Shader } else { Kernel } {
            self.fail(Error::new(self.span, format!("this needs {}, which {} does not have", what(), target.triple())));
        }
    }

    fn fail_as_forbidden(&mut self, what: &str, feature: &str) {
        let error = Error::new(self.span, format!("this needs {what}, which the target forbids"));
        self.fail(error.help(format!("remove '-{feature}' from '-mcpu', or avoid the feature")));
    }

    /// Fails unless the target has SPIR-V 1.`minor`. `what` is the subject of the message.
    pub fn require_version(&mut self, minor: u8, what: impl FnOnce() -> String) {
        if self.version() < minor {
            let error = Error::new(
                self.span,
                format!("{} needs SPIR-V 1.{minor}, and the target has 1.{}", what(), self.version()),
            );
            self.fail(error.help(format!("add '+v1_{minor}' to '-mcpu'")));
        }
    }

    /// Declares an extension, unless the target's version includes it.
    pub fn require_extension(&mut self, name: &str) {
        self.check_webgpu_extension(name);
        if PROMOTED.iter().any(|&(promoted, version)| promoted == name && version <= self.version()) {
            return;
        }
        if self.context.options.target.forbidden.contains(&name) {
            self.fail_as_forbidden(&format!("the extension {name}"), name);
        }
        self.output.buffer(Section::Extensions).push_with_string(Op::Extension, &[], name, &[]);
    }

    fn require_any_extension(&mut self, names: &[&str]) {
        let rank = |name: &&&str| (!name.starts_with("SPV_KHR"), !name.starts_with("SPV_EXT"));
        if let Some(name) = names.iter().min_by_key(rank) {
            self.require_extension(name);
        }
    }

    fn require_any(&mut self, choices: &[Capability]) {
        use Capability::{Addresses, Kernel, Matrix, Shader};
        let (given, foreign): (&[_], _) =
            if self.is_opencl() { (&[Kernel, Addresses], Shader) } else { (&[Shader, Matrix], Kernel) };
        if !choices.iter().any(|choice| given.contains(choice) || self.capabilities.contains(choice))
            && let Some(&choice) = choices.iter().min_by_key(|&&choice| (choice == foreign, is_one_vendors(choice)))
        {
            self.require(choice);
        }
    }

    /// Declares one of the capabilities, and one of the extensions unless a capability brings its own.
    fn require_choices(&mut self, capabilities: &[Capability], extensions: &[&str]) {
        self.require_any(capabilities);
        let has_extension =
            |&capability: &Capability| !Operand::Capability(capability).required_extensions().is_empty();
        if !extensions.is_empty() && !capabilities.iter().any(has_extension) {
            self.require_any_extension(extensions);
        }
    }

    /// Declares what the grammar says that an instruction and its enumerants need.
    pub fn require_for(&mut self, instruction: Instruction) {
        let Some(syntax) = instruction.syntax() else { return };
        self.require_choices(syntax.capabilities, syntax.extensions);
        self.check_webgpu_statement(instruction);
        let what = || format!("'Op{}'", syntax.opname);
        match syntax.opcode {
            Op::ExecutionModeId | Op::DecorateId => self.require_version(2, what),
            Op::CopyLogical | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => self.require_version(4, what),
            _ => {}
        }
        // The assembler has checked the operands.
        let _ = OperandReader::default().walk(instruction, |operand| {
            match (operand.kind, instruction.words()[operand.start]) {
                (Some(kind), mask) if enumerants::is_mask(kind) => {
                    enumerants::bits(mask).for_each(|bit| self.require_enumerant(kind, bit))
                }
                (Some(kind), value) => self.require_enumerant(kind, value),
                (None, _) => {}
            }
        });
    }

    fn require_enumerant(&mut self, kind: OperandKind, value: u32) {
        if let Some(operand) = enumerants::operand(kind, value) {
            self.require_choices(&operand.required_capabilities(), &operand.required_extensions());
        }
    }

    /// Declares what a type needs if registers hold it. The operands are those after the result.
    pub fn require_for_type(&mut self, op: Op, operands: &[u32]) {
        match (op, operands) {
            (Op::TypeInt, [8, ..]) => self.require(Capability::Int8),
            (Op::TypeInt, [16, ..]) => self.require(Capability::Int16),
            (Op::TypeInt, [64, ..]) => self.require(Capability::Int64),
            (Op::TypeFloat, [16]) => self.require(Capability::Float16),
            (Op::TypeFloat, [64]) => self.require(Capability::Float64),
            (Op::TypeAccelerationStructureKHR, _) if self.context.module.stages().overlaps(Stages::RAYS) => {}
            (Op::TypeAccelerationStructureKHR | Op::TypeRayQueryKHR, _) => self.require(Capability::RayQueryKHR),
            (Op::TypeCooperativeMatrixKHR, _) => self.require(Capability::CooperativeMatrixKHR),
            (Op::TypeImage | Op::TypeSampler, _) if self.is_opencl() => {
                self.require(Capability::ImageBasic);
                if operands.get(1) == Some(&(Dim::Dim1D as u32)) {
                    self.require(Capability::Sampled1D);
                }
                if operands.get(7) == Some(&(spec::AccessQualifier::ReadWrite as u32)) {
                    self.require(Capability::ImageReadWrite);
                }
            }
            (Op::TypeImage, &[texel, dimensions, _, arrayed, multisampled, usage, format, ..]) => {
                self.require_enumerant(OperandKind::ImageFormat, format);
                self.require_for_image(Dim::from_u32(dimensions), arrayed == 1, multisampled == 1, usage == 2);
                if usage == 2 && format == spec::ImageFormat::Unknown as u32 {
                    self.check_webgpu_capability(Capability::StorageImageReadWithoutFormat);
                }
                if matches!(self.definition(texel), Some((Op::TypeInt, [64, ..]))) {
                    self.require(Capability::Int64ImageEXT);
                }
            }
            _ => {}
        }
    }

    fn require_for_image(
        &mut self,
        dimensions: Option<Dim>,
        is_arrayed: bool,
        is_multisampled: bool,
        is_storage: bool,
    ) {
        use Capability::*;
        if is_storage && is_multisampled {
            self.require(StorageImageMultisample);
            if is_arrayed {
                self.require(ImageMSArray);
            }
        }
        let (sampled, storage) = match dimensions {
            Some(Dim::Dim1D) => (Sampled1D, Image1D),
            Some(Dim::DimCube) if is_arrayed => (SampledCubeArray, ImageCubeArray),
            Some(Dim::DimRect) => (SampledRect, ImageRect),
            Some(Dim::DimBuffer) => (SampledBuffer, ImageBuffer),
            Some(Dim::DimSubpassData) => (InputAttachment, InputAttachment),
            _ => return,
        };
        self.require(if is_storage { storage } else { sampled });
    }

    /// Declares what it takes to keep the 8-bit and 16-bit parts of a type in a space.
    pub fn require_storage(&mut self, space: Space, ty: Type) {
        use Capability::*;
        let module = self.context.module;
        let grain = module.layout(ty).grain;
        match module.shape(ty) {
            _ if grain >= 4 || self.is_opencl() => {}
            Shape::Sequence { element, .. } => self.require_storage(space, element),
            Shape::Record(members) => members.iter().for_each(|member| self.require_storage(space, member.ty)),
            Shape::Atom => match (space, grain) {
                (Space::Input | Space::Output, _) if ty.is_float() => self.require(StorageInputOutput16),
                (Space::Uniform, 1) => self.require(UniformAndStorageBuffer8BitAccess),
                (Space::Uniform, _) => self.require(UniformAndStorageBuffer16BitAccess),
                (Space::PushConstant, 1) => self.require(StoragePushConstant8),
                (Space::PushConstant, _) => self.require(StoragePushConstant16),
                (_, 1) if space.is_buffer() => self.require(StorageBuffer8BitAccess),
                _ if space.is_buffer() => self.require(StorageBuffer16BitAccess),
                _ => {}
            },
        }
    }
}
