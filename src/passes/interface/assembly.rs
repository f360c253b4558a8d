//! The stages that have the instructions, the storage classes and the execution modes of inline assembly.

use rspirv::dr::Operand;
use rspirv::spirv::{Capability, ExecutionMode, GlslStd450Op, Op, StorageClass};

use crate::gpu::{Space, Stages, Varyings};
use crate::named::Named;
use crate::spirv::grammar;

/// The stages that have what a capability brings, unless all do.
fn stages_with_capability(capability: Capability) -> Option<Stages> {
    use Capability::*;
    Some(match capability {
        Geometry | GeometryStreams => Stages::GEOMETRY,
        Tessellation => Stages::TESSELLATION,
        MeshShadingNV | ShaderEnqueueAMDX | RayTracingNV => Stages::NONE,
        RayTracingKHR => Stages::RAYS,
        RayTracingMotionBlurNV | ShaderInvocationReorderNV | ShaderInvocationReorderEXT => Stages::TRACERS,
        DemoteToHelperInvocation | StencilExportEXT | SampleMaskPostDepthCoverage => Stages::FRAGMENT,
        FragmentShaderSampleInterlockEXT | FragmentShaderPixelInterlockEXT | FragmentShaderShadingRateInterlockEXT => {
            Stages::FRAGMENT
        }
        TileImageColorReadAccessEXT | TileImageDepthReadAccessEXT | TileImageStencilReadAccessEXT => Stages::FRAGMENT,
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => Stages::WORKGROUPS,
        _ => return None,
    })
}

/// The same for something that any one of several capabilities allows.
fn stages_with_any(capabilities: &[Capability]) -> Option<Stages> {
    let mut each = capabilities.iter().map(|&capability| stages_with_capability(capability));
    let first = each.next()??;
    each.try_fold(first, |all, stages| Some(all.and(stages?)))
}

/// The stages that have an instruction, unless all do.
pub fn stages_with_instruction(op: Op) -> Option<Stages> {
    use Op::*;
    Some(match op {
        DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => {
            Stages::FRAGMENT
        }
        ImageSampleImplicitLod | ImageSampleDrefImplicitLod | ImageQueryLod => Stages::FRAGMENT,
        ImageSampleProjImplicitLod | ImageSampleProjDrefImplicitLod => Stages::FRAGMENT,
        ImageSparseSampleImplicitLod | ImageSparseSampleDrefImplicitLod => Stages::FRAGMENT,
        ImageSparseSampleProjImplicitLod | ImageSparseSampleProjDrefImplicitLod => Stages::FRAGMENT,
        Kill | TerminateInvocation => Stages::FRAGMENT,
        SetMeshOutputsEXT => Stages::MESH,
        EmitMeshTasksEXT => Stages::TASK,
        TraceRayKHR => Stages::TRACERS,
        ExecuteCallableKHR => Stages::TRACERS.and(Stages::CALLABLE),
        ReportIntersectionKHR => Stages::INTERSECTION,
        IgnoreIntersectionKHR | TerminateRayKHR => Stages::ANY_HIT,
        _ => return stages_with_any(grammar::by_opcode(op as u32)?.capabilities),
    })
}

/// The instruction of GLSL.std.450 with this number and its stages, unless all have it.
pub fn stages_with_glsl_instruction(number: u32) -> Option<(GlslStd450Op, Stages)> {
    use GlslStd450Op::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
    let op = GlslStd450Op::from_u32(number)?;
    matches!(op, InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset).then_some((op, Stages::FRAGMENT))
}

/// The stages that can use a variable of a class, unless all can.
pub fn stages_with_class(class: StorageClass) -> Option<Stages> {
    Some(match class {
        StorageClass::Workgroup => Stages::WORKGROUPS,
        StorageClass::Output => Stages::with(|row| row.outputs != Varyings::None),
        _ if let Some(space) =
            Space::ALL.iter().find(|space| space.row().class == class && space.is_between_stages()) =>
        {
            space.row().stages
        }
        _ => return stages_with_any(&Operand::StorageClass(class).required_capabilities()),
    })
}

/// The stages that take an execution mode, if it is known which do.
pub fn stages_with_mode(mode: ExecutionMode) -> Option<Stages> {
    use ExecutionMode::*;
    Some(match mode {
        OriginUpperLeft | OriginLowerLeft | PixelCenterInteger | EarlyFragmentTests => Stages::FRAGMENT,
        DepthReplacing | DepthGreater | DepthLess | DepthUnchanged => Stages::FRAGMENT,
        EarlyAndLateFragmentTestsAMD | RequireFullQuadsKHR => Stages::FRAGMENT,
        LocalSize | LocalSizeId => Stages::WORKGROUPS,
        LocalSizeHint | LocalSizeHintId | VecTypeHint | ContractionOff => Stages::KERNEL,
        OutputPrimitivesEXT | OutputLinesEXT | OutputTrianglesEXT => Stages::MESH,
        OutputPoints => Stages::MESH.and(Stages::GEOMETRY),
        OutputVertices => Stages::MESH.and(Stages::GEOMETRY).and(Stages::TESSELLATION),
        _ => return stages_with_any(&Operand::ExecutionMode(mode).required_capabilities()),
    })
}
