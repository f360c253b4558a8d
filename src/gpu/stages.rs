//! The stages that an entry point can be in.

use rspirv::spirv::{Capability, ExecutionModel};

use crate::named::{Named, named_enum};
use crate::target::Os;

pub struct StageRow {
    /// The field of `std.lang.CallingConvention` that selects it.
    pub convention: &'static str,
    pub options: StageOptions,
    /// Whether OpenCL has it, in which case no other API does.
    pub is_opencl: bool,
    /// Where the variables with a location come from, and where they go.
    pub inputs: Varyings,
    pub outputs: Varyings,
    pub model: ExecutionModel,
    pub capability: Option<Capability>,
}

/// What the payload of a stage's calling convention holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StageOptions {
    None,
    Fragment,
    /// The size of a workgroup.
    Workgroup,
    /// That, and the primitives that a workgroup outputs.
    Mesh,
}

/// The other end of a stage's inputs or outputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Varyings {
    None,
    /// Vertex attributes, or colour attachments.
    Host,
    /// The rasteriser, which interpolates unless told otherwise.
    Rasteriser,
}

const SHADER: StageRow = StageRow {
    convention: "spirv_kernel",
    options: StageOptions::Workgroup,
    is_opencl: false,
    inputs: Varyings::None,
    outputs: Varyings::None,
    model: ExecutionModel::GLCompute,
    capability: None,
};

named_enum! {
    /// The names are those that messages use.
    pub enum Stage: StageRow {
        Vertex "vertex shader" => StageRow {
            convention: "spirv_vertex",
            options: StageOptions::None,
            inputs: Varyings::Host,
            outputs: Varyings::Rasteriser,
            model: ExecutionModel::Vertex,
            ..SHADER
        },
        Fragment "fragment shader" => StageRow {
            convention: "spirv_fragment",
            options: StageOptions::Fragment,
            inputs: Varyings::Rasteriser,
            outputs: Varyings::Host,
            model: ExecutionModel::Fragment,
            ..SHADER
        },
        Compute "compute shader" => SHADER,
        Task "task shader" => StageRow {
            convention: "spirv_task",
            model: ExecutionModel::TaskEXT,
            capability: Some(Capability::MeshShadingEXT),
            ..SHADER
        },
        Mesh "mesh shader" => StageRow {
            convention: "spirv_mesh",
            options: StageOptions::Mesh,
            outputs: Varyings::Rasteriser,
            model: ExecutionModel::MeshEXT,
            capability: Some(Capability::MeshShadingEXT),
            ..SHADER
        },
        Kernel "kernel" => StageRow { is_opencl: true, model: ExecutionModel::Kernel, ..SHADER },
    }
}

impl Stage {
    /// The stage that a calling convention selects, if the API has it.
    pub fn of_convention(convention: &str, os: Os) -> Option<Self> {
        let is_opencl = os == Os::OpenCl;
        Self::ALL
            .iter()
            .copied()
            .find(|stage| (stage.row().convention, stage.row().is_opencl) == (convention, is_opencl))
    }
}

/// A set of stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stages(u32);

impl Stages {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << Stage::ALL.len()) - 1);
    pub const VERTEX: Self = Self::only(Stage::Vertex);
    pub const FRAGMENT: Self = Self::only(Stage::Fragment);
    pub const TASK: Self = Self::only(Stage::Task);
    pub const MESH: Self = Self::only(Stage::Mesh);
    pub const KERNEL: Self = Self::only(Stage::Kernel);
    pub const SHADERS: Self = Self(Self::ALL.0 & !Self::KERNEL.0);
    /// Those whose invocations form workgroups.
    pub const WORKGROUPS: Self = {
        let (mut stages, mut index) = (Self::NONE, 0);
        while index < Stage::ALL.len() {
            if let StageOptions::Workgroup | StageOptions::Mesh = Stage::ALL[index].row().options {
                stages = stages.and(Self::only(Stage::ALL[index]));
            }
            index += 1;
        }
        stages
    };

    pub const fn only(stage: Stage) -> Self {
        Self(1 << stage as u32)
    }

    /// The stages whose rows pass a test.
    pub fn with(test: impl Fn(&StageRow) -> bool) -> Self {
        Stage::ALL.iter().filter(|stage| test(stage.row())).fold(Self::NONE, |all, &stage| all.and(Self::only(stage)))
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn contains(self, stage: Stage) -> bool {
        self.0 & Self::only(stage).0 != 0
    }

    /// Such as "a vertex shader or a mesh shader".
    pub fn describe(self) -> String {
        let members = Stage::ALL.iter().filter(|&&stage| self.contains(stage));
        let names: Vec<_> = members.map(|stage| format!("a {}", stage.name())).collect();
        match &names[..] {
            [] => "a stage that Zig has no calling convention for".into(),
            [only] => only.clone(),
            [most @ .., last] => format!("{} or {last}", most.join(", ")),
        }
    }
}

named_enum! {
    /// What a fragment shader promises of the depth that it writes.
    pub enum DepthAssumption {
        None "none",
        Greater "greater",
        Less "less",
        Unchanged "unchanged",
    }
}

named_enum! {
    pub enum MeshTopology {
        Points "output_points",
        Lines "output_lines",
        Triangles "output_triangles",
    }
}
