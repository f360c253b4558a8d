//! The built-in variables: their names, their types and the stages that have them.

use rspirv::spirv::{BuiltIn, Capability};

use crate::gpu::Stages;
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
    "position" Position Floats(4), [] [VERTEX MESH];
    "point_size" PointSize Floats(1), [] [VERTEX MESH];
    "clip_distance" ClipDistance FloatArray, [FRAGMENT] [VERTEX MESH] ClipDistance;
    "cull_distance" CullDistance FloatArray, [FRAGMENT] [VERTEX MESH] CullDistance;
    "vertex_index" VertexIndex Integers(1), [VERTEX] [];
    "instance_index" InstanceIndex Integers(1), [VERTEX] [];
    "base_vertex" BaseVertex Integers(1), [VERTEX] [] DrawParameters;
    "base_instance" BaseInstance Integers(1), [VERTEX] [] DrawParameters;
    "draw_index" DrawIndex Integers(1), [VERTEX TASK MESH] [] DrawParameters;
    "view_index" ViewIndex Integers(1), [VERTEX FRAGMENT MESH] [] MultiView;
    "device_index" DeviceIndex Integers(1), [SHADERS] [] DeviceGroup;
    "invocation_id" InvocationId Integers(1), [] [];
    "primitive_id" PrimitiveId Integers(1), [FRAGMENT] [MESH] Geometry;
    "layer" Layer Integers(1), [FRAGMENT] [VERTEX MESH] ShaderLayer;
    "viewport_index" ViewportIndex Integers(1), [FRAGMENT] [VERTEX MESH] ShaderViewportIndex;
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
        matches!(self.built_in, PrimitiveId | Layer | ViewportIndex | CullPrimitiveEXT)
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
        }
    }
}
