//! The stages that an entry point can be in.

use rspirv::spirv::{Capability, ExecutionMode, ExecutionModel};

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
    /// The function of `std/report` that notes which invocation this is.
    pub report_hook: &'static str,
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
    /// How many vertices an output patch has.
    Patch,
    Tessellation,
    Geometry,
}

/// The other end of a stage's inputs or outputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Varyings {
    None,
    /// Vertex attributes, or colour attachments.
    Host,
    /// Another stage.
    Stage,
    /// The same, in arrays with an item for each vertex or primitive.
    Arrayed,
}

const SHADER: StageRow = StageRow {
    convention: "spirv_kernel",
    options: StageOptions::Workgroup,
    is_opencl: false,
    inputs: Varyings::None,
    outputs: Varyings::None,
    model: ExecutionModel::GLCompute,
    capability: None,
    report_hook: "enterWorkgroup",
};

const fn ray_stage(convention: &'static str, model: ExecutionModel) -> StageRow {
    let (options, capability) = (StageOptions::None, Some(Capability::RayTracingKHR));
    StageRow { convention, options, model, capability, report_hook: "enterRay", ..SHADER }
}

named_enum! {
    /// The names are those that messages use.
    pub enum Stage: StageRow {
        Vertex "vertex shader" => StageRow {
            convention: "spirv_vertex",
            options: StageOptions::None,
            inputs: Varyings::Host,
            outputs: Varyings::Stage,
            model: ExecutionModel::Vertex,
            report_hook: "enterVertex",
            ..SHADER
        },
        TessellationControl "tessellation control shader" => StageRow {
            convention: "spirv_tessellation_control",
            options: StageOptions::Patch,
            inputs: Varyings::Arrayed,
            outputs: Varyings::Arrayed,
            model: ExecutionModel::TessellationControl,
            capability: Some(Capability::Tessellation),
            report_hook: "enterPrimitive",
            ..SHADER
        },
        TessellationEvaluation "tessellation evaluation shader" => StageRow {
            convention: "spirv_tessellation_evaluation",
            options: StageOptions::Tessellation,
            inputs: Varyings::Arrayed,
            outputs: Varyings::Stage,
            model: ExecutionModel::TessellationEvaluation,
            capability: Some(Capability::Tessellation),
            report_hook: "enterTessellated",
            ..SHADER
        },
        Geometry "geometry shader" => StageRow {
            convention: "spirv_geometry",
            options: StageOptions::Geometry,
            inputs: Varyings::Arrayed,
            outputs: Varyings::Stage,
            model: ExecutionModel::Geometry,
            capability: Some(Capability::Geometry),
            report_hook: "enterPrimitive",
            ..SHADER
        },
        Fragment "fragment shader" => StageRow {
            convention: "spirv_fragment",
            options: StageOptions::Fragment,
            inputs: Varyings::Stage,
            outputs: Varyings::Host,
            model: ExecutionModel::Fragment,
            report_hook: "enterFragment",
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
            outputs: Varyings::Arrayed,
            model: ExecutionModel::MeshEXT,
            capability: Some(Capability::MeshShadingEXT),
            ..SHADER
        },
        RayGeneration "ray generation shader" => ray_stage("spirv_ray_generation", ExecutionModel::RayGenerationKHR),
        Intersection "intersection shader" => ray_stage("spirv_intersection", ExecutionModel::IntersectionKHR),
        AnyHit "any-hit shader" => ray_stage("spirv_any_hit", ExecutionModel::AnyHitKHR),
        ClosestHit "closest-hit shader" => ray_stage("spirv_closest_hit", ExecutionModel::ClosestHitKHR),
        Miss "miss shader" => ray_stage("spirv_miss", ExecutionModel::MissKHR),
        Callable "callable shader" => ray_stage("spirv_callable", ExecutionModel::CallableKHR),
        Kernel "kernel" => {
            StageRow { is_opencl: true, model: ExecutionModel::Kernel, report_hook: "enterKernel", ..SHADER }
        },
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

    /// Such as "a vertex shader".
    pub fn with_article(self) -> String {
        format!("{} {}", if self.name().starts_with(['a', 'i']) { "an" } else { "a" }, self.name())
    }
}

/// A set of stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stages(u32);

impl Stages {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << Stage::ALL.len()) - 1);
    pub const VERTEX: Self = Self::only(Stage::Vertex);
    pub const CONTROL: Self = Self::only(Stage::TessellationControl);
    pub const EVALUATION: Self = Self::only(Stage::TessellationEvaluation);
    pub const TESSELLATION: Self = Self::CONTROL.and(Self::EVALUATION);
    pub const GEOMETRY: Self = Self::only(Stage::Geometry);
    pub const FRAGMENT: Self = Self::only(Stage::Fragment);
    pub const TASK: Self = Self::only(Stage::Task);
    pub const MESH: Self = Self::only(Stage::Mesh);
    pub const INTERSECTION: Self = Self::only(Stage::Intersection);
    pub const ANY_HIT: Self = Self::only(Stage::AnyHit);
    pub const MISS: Self = Self::only(Stage::Miss);
    pub const CALLABLE: Self = Self::only(Stage::Callable);
    /// Those that are given a hit.
    pub const HITS: Self = Self::ANY_HIT.and(Self::only(Stage::ClosestHit));
    /// Those that may trace a ray.
    pub const TRACERS: Self = Self::only(Stage::RayGeneration).and(Self::only(Stage::ClosestHit)).and(Self::MISS);
    pub const RAYS: Self = Self::TRACERS.and(Self::ANY_HIT).and(Self::INTERSECTION).and(Self::CALLABLE);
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

    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.iter().copied().filter(move |&stage| self.contains(stage))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Such as "a vertex shader or a mesh shader".
    pub fn describe(self) -> String {
        let names: Vec<_> = self.iter().map(Stage::with_article).collect();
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
    pub enum MeshTopology: ExecutionMode {
        Points "output_points" => ExecutionMode::OutputPoints,
        Lines "output_lines" => ExecutionMode::OutputLinesEXT,
        Triangles "output_triangles" => ExecutionMode::OutputTrianglesEXT,
    }
}

named_enum! {
    /// What the tessellator divides.
    pub enum Domain: ExecutionMode {
        Triangles "triangles" => ExecutionMode::Triangles,
        Quads "quads" => ExecutionMode::Quads,
        Isolines "isolines" => ExecutionMode::Isolines,
    }
}

named_enum! {
    pub enum Spacing: ExecutionMode {
        Equal "equal" => ExecutionMode::SpacingEqual,
        FractionalEven "fractional_even" => ExecutionMode::SpacingFractionalEven,
        FractionalOdd "fractional_odd" => ExecutionMode::SpacingFractionalOdd,
    }
}

named_enum! {
    pub enum Winding: ExecutionMode {
        Anticlockwise "ccw" => ExecutionMode::VertexOrderCcw,
        Clockwise "cw" => ExecutionMode::VertexOrderCw,
    }
}

pub struct PrimitiveRow {
    pub vertices: u32,
    pub mode: ExecutionMode,
}

named_enum! {
    pub enum GeometryInput: PrimitiveRow {
        Points "points" => PrimitiveRow { vertices: 1, mode: ExecutionMode::InputPoints },
        Lines "lines" => PrimitiveRow { vertices: 2, mode: ExecutionMode::InputLines },
        LinesAdjacency "lines_adjacency" => PrimitiveRow { vertices: 4, mode: ExecutionMode::InputLinesAdjacency },
        Triangles "triangles" => PrimitiveRow { vertices: 3, mode: ExecutionMode::Triangles },
        TrianglesAdjacency "triangles_adjacency" => {
            PrimitiveRow { vertices: 6, mode: ExecutionMode::InputTrianglesAdjacency }
        },
    }
}

named_enum! {
    pub enum GeometryOutput: ExecutionMode {
        Points "points" => ExecutionMode::OutputPoints,
        LineStrip "line_strip" => ExecutionMode::OutputLineStrip,
        TriangleStrip "triangle_strip" => ExecutionMode::OutputTriangleStrip,
    }
}
