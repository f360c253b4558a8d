//! The invocations that must stay together, and the inputs in which they differ.

use rspirv::spirv::{self, BuiltIn};

use super::facts::{Cause, Fact, Facts, Source};
use crate::gpu::Stage;
use crate::ir::{Decoration, GlobalId, Module, Scalar, Shape, Type};
use crate::passes::warnings::Subject;
use crate::source::Span;

/// A workgroup that is no larger than this is usually meant to be one subgroup.
const USUAL_SUBGROUP: u32 = 32;
/// Of a longer array of inputs, all items count as interpolated.
const MAX_ITEMS: u32 = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    /// Four fragments of one primitive.
    Quad,
    /// With its size, if that is known.
    Workgroup(Option<[u32; 3]>),
}

impl Group {
    /// That of the entry point at position `entry`.
    pub fn of(Subject { module, interface, .. }: Subject, entry: usize) -> Self {
        if module.entry_points[entry].stage == Stage::Fragment {
            return Self::Quad;
        }
        match interface.specialized_sizes[entry] {
            // The host may choose any extent, but hardly for an axis that the program leaves at 1.
            Some((size, _)) => Self::Workgroup(Some(size.default.map(|extent| if extent == 1 { 1 } else { u32::MAX }))),
            None => Self::Workgroup(module.entry_points[entry].modes.workgroup),
        }
    }

    /// Whether what is the same for a subgroup is so for all.
    pub fn is_within_subgroup(self) -> bool {
        self == Self::Quad || self.invocations() <= USUAL_SUBGROUP
    }

    /// The contents of an input, for a read at `span`.
    pub fn input(self, Subject { module, interface, .. }: Subject, id: GlobalId, span: Span) -> Facts {
        let (global, cause) = (&module.globals[id], Cause { source: Source::Input(id), span });
        if let Some(variable) = interface.built_ins.get(&id) {
            return self.built_in(module, variable.built_in, global.ty, cause);
        }
        let mut decorations = global.qualifiers.iter().filter_map(|qualifier| qualifier.row().decoration);
        let is_per_primitive = matches!(global.decoration, Some(Decoration::Flat(_)))
            || decorations
                .any(|own| matches!(own, spirv::Decoration::PerPrimitiveEXT | spirv::Decoration::PerVertexKHR));
        if self == Self::Quad && !is_per_primitive { interpolated(module, global.ty, cause) } else { Facts::default() }
    }

    fn built_in(self, module: &Module, built_in: BuiltIn, ty: Type, cause: Cause) -> Facts {
        use BuiltIn::*;
        let (mut facts, size) = (Facts::default(), module.size_of(ty));
        let differs = match (built_in, self) {
            (LocalInvocationId | GlobalInvocationId, Self::Workgroup(extents)) => {
                let extents = extents.unwrap_or([u32::MAX; 3]);
                for (axis, extent) in (0..).zip(extents).filter(|&(_, extent)| extent > 1) {
                    facts.add(axis * size / 3..(axis + 1) * size / 3, Fact::Counts(cause, extent));
                }
                return facts;
            }
            _ if self.invocations() == 1 => false,
            (LocalInvocationIndex, _) => return Facts::of(0..size, Fact::Counts(cause, self.invocations())),
            (SubgroupId, _) => !self.is_within_subgroup(),
            (GlobalLinearId | InvocationId | SubgroupLocalInvocationId, _) => true,
            (SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask, _) => true,
            (FragCoord | PointCoord | HelperInvocation | SampleMask | BaryCoordKHR | BaryCoordNoPerspKHR, _) => true,
            _ => false,
        };
        Facts::differing(size, differs.then_some(cause))
    }

    fn invocations(self) -> u32 {
        match self {
            Self::Quad => 4,
            Self::Workgroup(size) => size.map_or(u32::MAX, |size| size.into_iter().fold(1, u32::saturating_mul)),
        }
    }
}

/// Of an input that is not declared flat. Its integers and its `f64` are so all the same.
fn interpolated(module: &Module, ty: Type, cause: Cause) -> Facts {
    let shape = module.shape(ty);
    match (ty.lane(), shape) {
        (Some(Scalar::Int { .. } | Scalar::Float { bits: 64 }), _) => Facts::default(),
        (Some(_), _) | (_, Shape::Sequence { length: MAX_ITEMS.., .. }) => {
            Facts::differing(module.size_of(ty), Some(cause))
        }
        _ => {
            let mut facts = Facts::default();
            for (part, offset) in (0..shape.count()).map(|index| shape.part(index)) {
                facts.include(offset, &interpolated(module, part, cause));
            }
            facts
        }
    }
}
