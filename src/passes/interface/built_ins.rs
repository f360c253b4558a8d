//! The built-in variables: their names, their types and the stages that have them.

use rspirv::spirv::{BuiltIn, Capability};

use crate::gpu::{Stage, Stages};
use crate::ir::{Module, Scalar, Shape, Type};

#[derive(Debug, PartialEq)]
pub struct BuiltInVariable {
    pub name: &'static str,
    pub built_in: BuiltIn,
    pub kind: Kind,
    /// The stages that can read it, and those that can write it.
    pub inputs: Stages,
    pub outputs: Stages,
    pub capability: Option<Capability>,
}

/// A type, up to the signedness of its integers and the length of its array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Bool,
    Integers(u32),
    Floats(u32),
    IntegerArray,
    FloatArray,
    /// An array of just so many floats.
    Levels(u32),
    /// An array of so many vectors of three floats.
    Points(u32),
    /// Four of those, which SPIR-V has as a matrix.
    Transform,
}

macro_rules! built_ins {
    ($($name:literal $built_in:ident $kind:expr, [$($input:ident)*] [$($output:ident)*] $($capability:ident)?;)*) => {
        &[$(BuiltInVariable {
            name: $name,
            built_in: BuiltIn::$built_in,
            kind: { use Kind::*; $kind },
            inputs: Stages::NONE$(.and(Stages::$input))*,
            outputs: Stages::NONE$(.and(Stages::$output))*,
            capability: [$(Capability::$capability)?].first().copied(),
        }),*]
    };
}

const BUILT_INS: &[BuiltInVariable] = built_ins! {
    "position" Position Floats(4), [TESSELLATION GEOMETRY] [VERTEX TESSELLATION GEOMETRY MESH];
    "point_size" PointSize Floats(1), [TESSELLATION GEOMETRY] [VERTEX TESSELLATION GEOMETRY MESH];
    "clip_distance" ClipDistance FloatArray,
        [TESSELLATION GEOMETRY FRAGMENT] [VERTEX TESSELLATION GEOMETRY MESH] ClipDistance;
    "cull_distance" CullDistance FloatArray,
        [TESSELLATION GEOMETRY FRAGMENT] [VERTEX TESSELLATION GEOMETRY MESH] CullDistance;
    "vertex_index" VertexIndex Integers(1), [VERTEX] [];
    "instance_index" InstanceIndex Integers(1), [VERTEX] [];
    "base_vertex" BaseVertex Integers(1), [VERTEX] [] DrawParameters;
    "base_instance" BaseInstance Integers(1), [VERTEX] [] DrawParameters;
    "draw_index" DrawIndex Integers(1), [VERTEX TASK MESH] [] DrawParameters;
    "view_index" ViewIndex Integers(1), [VERTEX TESSELLATION GEOMETRY FRAGMENT MESH] [] MultiView;
    "device_index" DeviceIndex Integers(1), [SHADERS] [] DeviceGroup;
    "invocation_id" InvocationId Integers(1), [CONTROL GEOMETRY] [];
    "primitive_id" PrimitiveId Integers(1), [TESSELLATION GEOMETRY FRAGMENT INTERSECTION HITS] [GEOMETRY MESH];
    "layer" Layer Integers(1), [FRAGMENT] [VERTEX EVALUATION GEOMETRY MESH];
    "viewport_index" ViewportIndex Integers(1), [FRAGMENT] [VERTEX EVALUATION GEOMETRY MESH];
    "primitive_shading_rate" PrimitiveShadingRateKHR Integers(1), [] [VERTEX GEOMETRY MESH] FragmentShadingRateKHR;
    "patch_vertices" PatchVertices Integers(1), [TESSELLATION] [];
    "tess_coord" TessCoord Floats(3), [EVALUATION] [];
    "tess_level_outer" TessLevelOuter Levels(4), [EVALUATION] [CONTROL];
    "tess_level_inner" TessLevelInner Levels(2), [EVALUATION] [CONTROL];
    "shading_rate" ShadingRateKHR Integers(1), [FRAGMENT] [] FragmentShadingRateKHR;
    "bary_coord" BaryCoordKHR Floats(3), [FRAGMENT] [] FragmentBarycentricKHR;
    "bary_coord_no_persp" BaryCoordNoPerspKHR Floats(3), [FRAGMENT] [] FragmentBarycentricKHR;
    "frag_coord" FragCoord Floats(4), [FRAGMENT] [];
    "point_coord" PointCoord Floats(2), [FRAGMENT] [];
    "front_facing" FrontFacing Bool, [FRAGMENT] [];
    "helper_invocation" HelperInvocation Bool, [FRAGMENT] [];
    "sample_id" SampleId Integers(1), [FRAGMENT] [] SampleRateShading;
    "sample_position" SamplePosition Floats(2), [FRAGMENT] [] SampleRateShading;
    "sample_mask" SampleMask IntegerArray, [FRAGMENT] [FRAGMENT];
    "frag_depth" FragDepth Floats(1), [] [FRAGMENT];
    "num_workgroups" NumWorkgroups Integers(3), [WORKGROUPS] [];
    "workgroup_size" WorkgroupSize Integers(3), [WORKGROUPS] [];
    "workgroup_id" WorkgroupId Integers(3), [WORKGROUPS] [];
    "local_invocation_id" LocalInvocationId Integers(3), [WORKGROUPS] [];
    "global_invocation_id" GlobalInvocationId Integers(3), [WORKGROUPS] [];
    "local_invocation_index" LocalInvocationIndex Integers(1), [WORKGROUPS] [];
    "work_dim" WorkDim Integers(1), [KERNEL] [];
    "global_size" GlobalSize Integers(3), [KERNEL] [];
    "global_offset" GlobalOffset Integers(3), [KERNEL] [];
    "global_linear_id" GlobalLinearId Integers(1), [KERNEL] [];
    "enqueued_workgroup_size" EnqueuedWorkgroupSize Integers(3), [KERNEL] [];
    "num_subgroups" NumSubgroups Integers(1), [WORKGROUPS] [] GroupNonUniform;
    "subgroup_id" SubgroupId Integers(1), [WORKGROUPS] [] GroupNonUniform;
    "subgroup_size" SubgroupSize Integers(1), [SHADERS KERNEL] [] GroupNonUniform;
    "subgroup_local_invocation_id" SubgroupLocalInvocationId Integers(1), [SHADERS KERNEL] [] GroupNonUniform;
    "subgroup_eq_mask" SubgroupEqMask Integers(4), [SHADERS] [] GroupNonUniformBallot;
    "subgroup_ge_mask" SubgroupGeMask Integers(4), [SHADERS] [] GroupNonUniformBallot;
    "subgroup_gt_mask" SubgroupGtMask Integers(4), [SHADERS] [] GroupNonUniformBallot;
    "subgroup_le_mask" SubgroupLeMask Integers(4), [SHADERS] [] GroupNonUniformBallot;
    "subgroup_lt_mask" SubgroupLtMask Integers(4), [SHADERS] [] GroupNonUniformBallot;
    "primitive_point_indices" PrimitivePointIndicesEXT Integers(1), [] [MESH];
    "primitive_line_indices" PrimitiveLineIndicesEXT Integers(2), [] [MESH];
    "primitive_triangle_indices" PrimitiveTriangleIndicesEXT Integers(3), [] [MESH];
    "cull_primitive" CullPrimitiveEXT Bool, [] [MESH];
    "launch_id" LaunchIdKHR Integers(3), [RAYS] [];
    "launch_size" LaunchSizeKHR Integers(3), [RAYS] [];
    "world_ray_origin" WorldRayOriginKHR Floats(3), [INTERSECTION HITS MISS] [];
    "world_ray_direction" WorldRayDirectionKHR Floats(3), [INTERSECTION HITS MISS] [];
    "object_ray_origin" ObjectRayOriginKHR Floats(3), [INTERSECTION HITS] [];
    "object_ray_direction" ObjectRayDirectionKHR Floats(3), [INTERSECTION HITS] [];
    "ray_tmin" RayTminKHR Floats(1), [INTERSECTION HITS MISS] [];
    "ray_tmax" RayTmaxKHR Floats(1), [INTERSECTION HITS MISS] [];
    "incoming_ray_flags" IncomingRayFlagsKHR Integers(1), [INTERSECTION HITS MISS] [];
    "instance_id" InstanceId Integers(1), [INTERSECTION HITS] [];
    "instance_custom_index" InstanceCustomIndexKHR Integers(1), [INTERSECTION HITS] [];
    "ray_geometry_index" RayGeometryIndexKHR Integers(1), [INTERSECTION HITS] [];
    "object_to_world" ObjectToWorldKHR Transform, [INTERSECTION HITS] [];
    "world_to_object" WorldToObjectKHR Transform, [INTERSECTION HITS] [];
    "hit_kind" HitKindKHR Integers(1), [HITS] [];
    "hit_triangle_vertex_positions" HitTriangleVertexPositionsKHR Points(3), [HITS] [] RayTracingPositionFetchKHR;
};

impl BuiltInVariable {
    pub fn by_name(name: &str) -> Option<&'static Self> {
        let name = name.strip_suffix("_ext").unwrap_or(name);
        BUILT_INS.iter().find(|variable| variable.name == name)
    }

    pub fn by_number(number: u32) -> Option<&'static Self> {
        BUILT_INS.iter().find(|variable| variable.built_in as u32 == number)
    }

    /// Whether a mesh shader writes it for each primitive, and not for each vertex.
    pub fn is_per_primitive(&self) -> bool {
        use BuiltIn::*;
        matches!(self.built_in, PrimitiveId | Layer | ViewportIndex | CullPrimitiveEXT | PrimitiveShadingRateKHR)
    }

    /// Whether it passes from stage to stage with each vertex.
    pub fn is_per_vertex(&self) -> bool {
        use BuiltIn::*;
        matches!(self.built_in, Position | PointSize | ClipDistance | CullDistance)
    }

    /// Whether it may change while an invocation of a ray stage runs.
    pub fn is_volatile_in(&self, stage: Stage) -> bool {
        let is_subgroups = self.inputs.overlaps(Stages::RAYS) && self.name.starts_with("subgroup_");
        match stage {
            Stage::Intersection if self.built_in == BuiltIn::RayTmaxKHR => true,
            _ => is_subgroups && stage != Stage::AnyHit && Stages::RAYS.contains(stage),
        }
    }

    /// What it needs in a stage, beyond the capability of that stage.
    pub fn capability_in(&self, stage: Stage) -> Option<Capability> {
        use BuiltIn::{Layer, PointSize, PrimitiveId, ViewportIndex};
        Some(match (self.built_in, stage) {
            (PrimitiveId | Layer, Stage::Fragment) => Capability::Geometry,
            (ViewportIndex, Stage::Fragment | Stage::Geometry) => Capability::MultiViewport,
            (Layer, Stage::Vertex | Stage::TessellationEvaluation) => Capability::ShaderLayer,
            (ViewportIndex, Stage::Vertex | Stage::TessellationEvaluation) => Capability::ShaderViewportIndex,
            (PointSize, Stage::Geometry) => Capability::GeometryPointSize,
            (PointSize, _) if Stages::TESSELLATION.contains(stage) => Capability::TessellationPointSize,
            _ => return self.capability,
        })
    }

    /// Whether OpenCL gives it in `size_t`.
    pub fn is_size(&self) -> bool {
        self.kind == Kind::Integers(3)
            || matches!(self.built_in, BuiltIn::LocalInvocationIndex | BuiltIn::GlobalLinearId)
    }
}

impl Kind {
    /// With `any_width`, integers need not have 32 bits.
    pub fn admits(self, module: &Module, ty: Type, any_width: bool) -> bool {
        let lanes =
            if let Type::Vector(_, lanes @ 2..) = ty { lanes } else { u32::from(matches!(ty, Type::Scalar(_))) };
        match (self, ty.lane(), module.shape(ty)) {
            (Self::Bool, ..) => ty == Type::BOOL,
            (Self::Integers(count), Some(Scalar::Int { bits, .. }), _) => count == lanes && (bits == 32 || any_width),
            (Self::Floats(count), Some(Scalar::Float { bits: 32 }), _) => count == lanes,
            (Self::IntegerArray, None, Shape::Sequence { element, .. }) => {
                Self::Integers(1).admits(module, element, false)
            }
            (Self::FloatArray, None, Shape::Sequence { element, .. }) => Self::Floats(1).admits(module, element, false),
            (Self::Levels(count), None, Shape::Sequence { element, length, .. }) => {
                count == length && Self::Floats(1).admits(module, element, false)
            }
            (Self::Points(count), None, Shape::Sequence { element, length, .. }) => {
                count == length && Self::Floats(3).admits(module, element, false)
            }
            (Self::Transform, ..) => Self::Points(4).admits(module, ty, false),
            _ => false,
        }
    }

    pub fn spelling(self) -> String {
        match self {
            Self::Bool => "bool".into(),
            Self::Integers(1) => "u32".into(),
            Self::Floats(1) => "f32".into(),
            Self::Integers(lanes) => format!("@Vector({lanes}, u32)"),
            Self::Floats(lanes) => format!("@Vector({lanes}, f32)"),
            Self::IntegerArray => "[n]u32".into(),
            Self::FloatArray => "[n]f32".into(),
            Self::Levels(count) => format!("[{count}]f32"),
            Self::Points(count) => format!("[{count}]@Vector(3, f32)"),
            Self::Transform => Self::Points(4).spelling(),
        }
    }
}
