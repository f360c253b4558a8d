//! A vertex shader's inputs, as the attributes that a pipeline describes.

use crate::spirv::reflect::{Reflection, ScalarKind, Stage, TypeIndex, TypeKind};

/// Far more than any device has. It bounds the work on a damaged module.
const MAX_STEPS: usize = 4096;

pub struct Attribute {
    pub name: String,
    pub location: u32,
    kind: ScalarKind,
    bits: u32,
    lanes: u32,
}

/// Each column of a matrix, item of an array and member of a struct is an attribute, at the next location.
pub fn of(reflection: &Reflection, stage: &Stage) -> Vec<Attribute> {
    let mut attributes = Vec::new();
    for input in &stage.inputs {
        let mut location = input.location;
        for (kind, bits, lanes) in vectors(reflection, input.variable.ty) {
            attributes.push(Attribute { name: input.variable.name.clone(), location, kind, bits, lanes });
            location = location.saturating_add((bits * lanes).div_ceil(128));
        }
    }
    attributes
}

/// The kind, the width and the number of lanes of each scalar and vector in a type, in order.
fn vectors(reflection: &Reflection, ty: TypeIndex) -> Vec<(ScalarKind, u32, u32)> {
    let (mut found, mut pending) = (Vec::new(), vec![(ty, 1)]);
    for _ in 0..MAX_STEPS {
        let Some((ty, lanes)) = pending.pop() else { break };
        match reflection[ty].kind {
            TypeKind::Scalar { kind, bits: bits @ (8 | 16 | 32 | 64) } => found.push((kind, bits, lanes)),
            TypeKind::Vector { element, length: length @ 1..=4 } => pending.push((element, length)),
            TypeKind::Matrix { column: part, columns: count }
            | TypeKind::Array { element: part, length: Some(count), .. } => {
                pending.extend(std::iter::repeat_n((part, 1), MAX_STEPS.min(count as usize)));
            }
            TypeKind::Struct { ref members } => pending.extend(members.iter().rev().map(|member| (member.ty, 1))),
            _ => {}
        }
    }
    found
}

impl Attribute {
    pub fn size(&self) -> u32 {
        self.bits / 8 * self.lanes
    }

    /// The `VkFormat`. In Vulkan's list, the signed and the float format of a size follow the unsigned one.
    pub fn format(&self) -> u32 {
        let unsigned = match self.bits {
            8 => [13, 20, 27, 41],
            16 => [74, 81, 88, 95],
            32 => [98, 101, 104, 107],
            _ => [110, 113, 116, 119],
        };
        unsigned[self.lanes as usize - 1] + self.suffix().1
    }

    pub fn format_name(&self) -> String {
        let channels = "RGBA".chars().take(self.lanes as usize).map(|channel| format!("{channel}{}", self.bits));
        format!("VK_FORMAT_{}_{}", channels.collect::<String>(), self.suffix().0)
    }

    fn suffix(&self) -> (&'static str, u32) {
        match self.kind {
            ScalarKind::Bool | ScalarKind::Unsigned => ("UINT", 0),
            ScalarKind::Signed => ("SINT", 1),
            ScalarKind::Float => ("SFLOAT", 2),
        }
    }
}
