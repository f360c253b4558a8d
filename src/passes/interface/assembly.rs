//! The stages that have the instructions and the execution modes of inline assembly.

use rspirv::spirv::{ExecutionMode, Op};

use crate::gpu::Stages;

/// The stages that have an instruction, unless all do.
pub fn stages_with_instruction(op: Op) -> Option<Stages> {
    use Op::*;
    Some(match op {
        DPdx
        | DPdy
        | Fwidth
        | DPdxFine
        | DPdyFine
        | FwidthFine
        | DPdxCoarse
        | DPdyCoarse
        | FwidthCoarse
        | ImageSampleImplicitLod
        | ImageSampleDrefImplicitLod
        | ImageSampleProjImplicitLod
        | ImageSampleProjDrefImplicitLod
        | ImageSparseSampleImplicitLod
        | ImageSparseSampleDrefImplicitLod
        | ImageQueryLod
        | Kill
        | TerminateInvocation
        | DemoteToHelperInvocation
        | IsHelperInvocationEXT
        | BeginInvocationInterlockEXT
        | EndInvocationInterlockEXT => Stages::FRAGMENT,
        SetMeshOutputsEXT => Stages::MESH,
        EmitMeshTasksEXT => Stages::TASK,
        EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive => Stages::NONE,
        _ => return None,
    })
}

/// The stages that take an execution mode, if it is known which do.
pub fn stages_with_mode(mode: ExecutionMode) -> Option<Stages> {
    use ExecutionMode::*;
    Some(match mode {
        OriginUpperLeft | OriginLowerLeft | PixelCenterInteger | EarlyFragmentTests | PostDepthCoverage => {
            Stages::FRAGMENT
        }
        DepthReplacing | DepthGreater | DepthLess | DepthUnchanged | StencilRefReplacingEXT => Stages::FRAGMENT,
        LocalSize | LocalSizeId => Stages::WORKGROUPS,
        LocalSizeHint | LocalSizeHintId | VecTypeHint | ContractionOff => Stages::KERNEL,
        OutputVertices | OutputPrimitivesEXT | OutputPoints | OutputLinesEXT | OutputTrianglesEXT => Stages::MESH,
        _ => return None,
    })
}
