//! Names and orders the invocations in a report.

use std::fmt;

use crate::spirv::ExecutionModel;

/// What the three numbers mean depends on the stage, as `docs/checks.md` says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Invocation {
    pub model: Option<ExecutionModel>,
    pub id: [u32; 3],
}

impl Invocation {
    pub fn is_fragment(self) -> bool {
        self.model == Some(ExecutionModel::Fragment)
    }

    /// Stages in the order of a pipeline, and in each, row by row or primitive by primitive.
    pub fn rank(self) -> (bool, Option<ExecutionModel>, [u32; 3]) {
        let [x, y, z] = self.id;
        let place = match self.model {
            // The last number is its depth.
            Some(ExecutionModel::Fragment) => [0, y, x],
            Some(ExecutionModel::TessellationControl | ExecutionModel::Geometry) => [x, y, 0],
            // Floats from 0 to 1 have the order of their bits.
            Some(ExecutionModel::TessellationEvaluation) => [x, z, y],
            _ => [z, y, x],
        };
        (self.is_fragment(), self.model, place)
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stage = match self.model {
            Some(ExecutionModel::TaskEXT) => "task invocation",
            Some(ExecutionModel::MeshEXT) => "mesh invocation",
            Some(ExecutionModel::RayGenerationKHR) => "launch",
            Some(ExecutionModel::IntersectionKHR) => "intersection of launch",
            Some(ExecutionModel::AnyHitKHR) => "any hit of launch",
            Some(ExecutionModel::ClosestHitKHR) => "closest hit of launch",
            Some(ExecutionModel::MissKHR) => "miss of launch",
            Some(ExecutionModel::CallableKHR) => "callable of launch",
            _ => "invocation",
        };
        match (self.model, self.id) {
            (Some(ExecutionModel::Fragment), [x, y, _]) => write!(formatter, "pixel ({x}, {y})"),
            (Some(ExecutionModel::Vertex), [vertex, 0, _]) => write!(formatter, "vertex {vertex}"),
            (Some(ExecutionModel::Vertex), [vertex, instance, _]) => {
                write!(formatter, "vertex {vertex} of instance {instance}")
            }
            (Some(ExecutionModel::TessellationControl), [patch, point, _]) => {
                write!(formatter, "control point {point} of patch {patch}")
            }
            (Some(ExecutionModel::TessellationEvaluation), [patch, u, v]) => {
                write!(formatter, "point ({}, {}) of patch {patch}", f32::from_bits(u), f32::from_bits(v))
            }
            (Some(ExecutionModel::Geometry), [primitive, invocation, _]) => {
                write!(formatter, "geometry invocation {invocation} of primitive {primitive}")
            }
            (_, [x, 0, 0]) => write!(formatter, "{stage} {x}"),
            (_, [x, y, z]) => write!(formatter, "{stage} ({x}, {y}, {z})"),
        }
    }
}
