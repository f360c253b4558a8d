//! Sets of stages, and the instructions that only some stages have.

use rspirv::spirv::{ExecutionMode, Op};

use crate::ir::Stage;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stages(u8);

impl Stages {
    pub const NONE: Self = Self(0);
    pub const VERTEX: Self = Self(1);
    pub const FRAGMENT: Self = Self(2);
    pub const COMPUTE: Self = Self(4);
    pub const TASK: Self = Self(8);
    pub const MESH: Self = Self(16);
    /// An OpenCL kernel.
    pub const KERNEL: Self = Self(32);
    pub const WORKGROUPS: Self = Self::COMPUTE.and(Self::TASK).and(Self::MESH).and(Self::KERNEL);
    pub const SHADERS: Self = Self(31);
    const NAMES: [&str; 6] =
        ["vertex shader", "fragment shader", "compute shader", "task shader", "mesh shader", "kernel"];

    pub fn of(stage: Stage, is_opencl: bool) -> Self {
        match stage {
            Stage::Kernel { .. } if is_opencl => Self::KERNEL,
            Stage::Kernel { .. } => Self::COMPUTE,
            Stage::Vertex => Self::VERTEX,
            Stage::Fragment { .. } => Self::FRAGMENT,
            Stage::Task { .. } => Self::TASK,
            Stage::Mesh { .. } => Self::MESH,
        }
    }

    /// The stages that have an instruction, unless all do.
    pub fn with(op: Op) -> Option<Self> {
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
            | EndInvocationInterlockEXT => Self::FRAGMENT,
            SetMeshOutputsEXT => Self::MESH,
            EmitMeshTasksEXT => Self::TASK,
            EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive => Self::NONE,
            _ => return None,
        })
    }

    /// The stages that take an execution mode, if it is known which do.
    pub fn with_mode(mode: ExecutionMode) -> Option<Self> {
        use ExecutionMode::*;
        Some(match mode {
            OriginUpperLeft | OriginLowerLeft | PixelCenterInteger | EarlyFragmentTests | PostDepthCoverage => {
                Self::FRAGMENT
            }
            DepthReplacing | DepthGreater | DepthLess | DepthUnchanged | StencilRefReplacingEXT => Self::FRAGMENT,
            LocalSize | LocalSizeId => Self::WORKGROUPS,
            LocalSizeHint | LocalSizeHintId | VecTypeHint | ContractionOff => Self::KERNEL,
            OutputVertices | OutputPrimitivesEXT | OutputPoints | OutputLinesEXT | OutputTrianglesEXT => Self::MESH,
            _ => return None,
        })
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Such as "a vertex shader or a mesh shader".
    pub fn describe(self) -> String {
        let names =
            (0..).zip(Self::NAMES).filter(|&(bit, _)| self.0 >> bit & 1 == 1).map(|(_, name)| format!("a {name}"));
        match &names.collect::<Vec<_>>()[..] {
            [] => "a stage that Zig has no calling convention for".into(),
            [only] => only.clone(),
            [most @ .., last] => format!("{} or {last}", most.join(", ")),
        }
    }
}
