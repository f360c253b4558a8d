//! Checks everything that one entry point uses against its stage.

use std::ops::Range;

use rspirv::spirv::BuiltIn;

use super::interpolation::needs_flat;
use super::{BuiltInVariable, Interface};
use crate::diagnostic::Error;
use crate::gpu::{MeshTopology, Stage, StageRow, Stages, Varyings};
use crate::ir::{Decoration, EntryPoint, Global, GlobalId, MeshModes, Module, Scalar, Shape, Space, Type};
use crate::named::Named;
use crate::source::Span;

pub struct EntryChecker<'m> {
    module: &'m Module,
    entry: &'m EntryPoint,
    stage: Stage,
    locations: Vec<(Range<u64>, &'m Global)>,
    push_constants: Option<&'m Global>,
}

impl<'m> EntryChecker<'m> {
    pub fn new(module: &'m Module, entry: &'m EntryPoint) -> Self {
        Self { module, entry, stage: entry.stage, locations: Vec::new(), push_constants: None }
    }

    /// Fails at `span` unless the entry point is in one of the stages that have `what`.
    pub fn require_stage(&self, stages: Stages, span: Span, what: impl FnOnce() -> String) -> Result<(), Error> {
        if stages.contains(self.stage) {
            return Ok(());
        }
        let error = Error::new(span, format!("{} is not available in a {}", what(), self.stage.name()));
        Err(error
            .note(self.entry.span, format!("the entry point is '{}'", self.entry.name))
            .help(format!("it needs {}", stages.describe())))
    }

    /// Checks the first use of a global, which is at `span`.
    pub fn global(&mut self, id: GlobalId, span: Span, interface: &mut Interface) -> Result<(), Error> {
        let global = &self.module.globals[id];
        let what = || format!("the '{}' variable '{}'", global.space.name(), global.name);
        if let Some(built_in) = interface.built_ins.get(&id).copied() {
            if self.stage == Stage::Fragment && global.space == Space::Input && needs_flat(self.module, global.ty) {
                interface.flat.insert(id);
            }
            if self.stage == Stage::Mesh && built_in.is_per_primitive() {
                interface.per_primitive.insert(id);
            }
            return self.built_in(global, built_in, span);
        }
        match global.space {
            Space::Input | Space::Output => {
                let varyings = |row: &StageRow| if global.space == Space::Input { row.inputs } else { row.outputs };
                let stages = Stages::with(|row| varyings(row) != Varyings::None);
                self.location(global).and(self.require_stage(stages, span, what))?;
                // Both sides agree, as pipelines that are linked from parts require.
                let is_flat =
                    matches!(global.decoration, Some(Decoration::Flat(_))) || needs_flat(self.module, global.ty);
                if is_flat && varyings(self.stage.row()) == Varyings::Rasteriser {
                    interface.flat.insert(id);
                }
                Ok(())
            }
            Space::PushConstant if let Some(other) = self.push_constants.replace(global) => {
                let error = Error::new(
                    global.span,
                    format!("'{}' uses more than one block of push constants", self.entry.name),
                );
                Err(error
                    .note(other.span, format!("the other is '{}'", other.name))
                    .help("put their fields in one struct"))
            }
            space => self.require_stage(space.row().stages, span, what),
        }
    }

    fn built_in(&self, global: &Global, variable: &BuiltInVariable, span: Span) -> Result<(), Error> {
        let (stages, direction) =
            if global.space == Space::Input { (variable.inputs, "input") } else { (variable.outputs, "output") };
        let name = variable.name;
        if stages == Stages::NONE && variable.inputs.and(variable.outputs) != Stages::NONE {
            let other = if global.space == Space::Input { "output" } else { "input" };
            return Err(Error::new(span, format!("the built-in '{name}' is not an {direction}"))
                .help(format!("it is only ever an {other}")));
        }
        self.require_stage(stages, span, || format!("the built-in {direction} '{name}'"))?;
        if !variable.kind.admits(self.module, self.item_type(global)?, self.stage == Stage::Kernel) {
            let (expected, found) = (variable.kind.spelling(), self.module.type_name(self.item_type(global)?));
            return Err(Error::new(
                global.span,
                format!("the built-in '{name}' has the type '{expected}', not '{found}'"),
            ));
        }
        let Some(MeshModes { topology, max_primitives, .. }) = self.entry.modes.mesh else { return Ok(()) };
        let needed = match variable.built_in {
            BuiltIn::PrimitivePointIndicesEXT => MeshTopology::Points,
            BuiltIn::PrimitiveLineIndicesEXT => MeshTopology::Lines,
            BuiltIn::PrimitiveTriangleIndicesEXT => MeshTopology::Triangles,
            _ if variable.is_per_primitive() => topology,
            _ => return Ok(()),
        };
        if needed != topology {
            return Err(Error::new(
                span,
                format!("'{name}' does not suit the primitives that '{}' outputs", self.entry.name),
            ));
        }
        if self.module.shape(global.ty).count() != max_primitives {
            return Err(Error::new(
                span,
                format!("'{name}' must have one element for each of the {max_primitives} primitives"),
            ));
        }
        Ok(())
    }

    /// A mesh shader's output is an array with an item for each vertex or primitive.
    fn item_type(&self, global: &Global) -> Result<Type, Error> {
        match (global.ty, self.module.shape(global.ty)) {
            _ if self.stage != Stage::Mesh || global.space != Space::Output => Ok(global.ty),
            (Type::Defined(_), Shape::Sequence { element, .. }) => Ok(element),
            _ => Err(Error::new(
                global.span,
                format!("'{}' is an output of a mesh shader, and must be an array", global.name),
            )
            .help("give it one element for each vertex or primitive")),
        }
    }

    fn location(&mut self, global: &'m Global) -> Result<(), Error> {
        let name = &global.name;
        let Some(Decoration::Location(first) | Decoration::Flat(first)) = global.decoration else {
            let error = Error::new(
                global.span,
                format!("the {} '{name}' has no location, and no built-in has that name", global.space.name()),
            );
            return Err(error.help("declare it with '@extern' and '.decoration = .{ .location = 0 }'"));
        };
        let count = self.location_count(self.item_type(global)?).ok_or_else(|| {
            let error = Error::new(
                global.span,
                format!(
                    "'{name}' has the type '{}', which cannot pass between stages",
                    self.module.type_name(global.ty)
                ),
            );
            error.help("use integers of up to 64 bits and floats, alone or in vectors, arrays and structs")
        })?;
        let own = u64::from(first)..u64::from(first) + count;
        let overlaps = |(range, other): &&(Range<u64>, &Global)| {
            other.space == global.space && range.start < own.end && own.start < range.end
        };
        if let Some((range, other)) = self.locations.iter().find(overlaps) {
            let error = Error::new(
                global.span,
                format!("'{name}' and '{}' both use location {}", other.name, range.start.max(own.start)),
            );
            return Err(error
                .note(other.span, format!("'{}' is declared here", other.name))
                .help(format!("the location after it is {}", range.end)));
        }
        self.locations.push((own, global));
        Ok(())
    }

    fn location_count(&self, ty: Type) -> Option<u64> {
        let layout = self.module.layout(ty);
        match (ty.lane(), self.module.shape(ty)) {
            _ if layout.has_pointer || layout.has_union || layout.has_handle => None,
            (Some(Scalar::Bool | Scalar::Int { bits: 65.., .. }), _) => None,
            _ if ty.is_native() => Some(layout.size.div_ceil(16)),
            (_, Shape::Sequence { element, length, .. }) => self.location_count(element)?.checked_mul(length.into()),
            (_, Shape::Record(members)) => members.iter().map(|member| self.location_count(member.ty)).sum(),
            (_, Shape::Atom) => None,
        }
    }
}
