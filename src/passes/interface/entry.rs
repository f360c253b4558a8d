//! Checks everything that one entry point uses against its stage.

use rspirv::spirv::BuiltIn;

use super::interpolation::needs_flat;
use super::locations::Locations;
use super::{BuiltInVariable, Interface};
use crate::diagnostic::Error;
use crate::gpu::{MeshTopology, Qualifier, Stage, StageRow, Stages, Varyings};
use crate::ir::{Decoration, EntryPoint, Global, GlobalId, MeshModes, Module, Shape, Space, Type};
use crate::named::Named;
use crate::source::Span;

/// The vertices of a triangle, of which a fragment shader can read each.
const CORNERS: u32 = 3;

pub struct EntryChecker<'m> {
    module: &'m Module,
    entry: &'m EntryPoint,
    stage: Stage,
    locations: Locations<'m>,
    /// The variables in the spaces that may have only one.
    singles: Vec<&'m Global>,
}

impl<'m> EntryChecker<'m> {
    pub fn new(module: &'m Module, entry: &'m EntryPoint) -> Self {
        Self { module, entry, stage: entry.stage, locations: Locations::default(), singles: Vec::new() }
    }

    /// Fails at `span` unless the entry point is in one of the stages that have `what`.
    pub fn require_stage(&self, stages: Stages, span: Span, what: impl FnOnce() -> String) -> Result<(), Error> {
        if stages.contains(self.stage) {
            return Ok(());
        }
        let error = Error::new(span, format!("{} is not available in {}", what(), self.stage.with_article()));
        Err(error
            .note(self.entry.span, format!("the entry point is '{}'", self.entry.name))
            .help(format!("it needs {}", stages.describe())))
    }

    /// Checks the first use of a global, which is at `span`.
    pub fn global(&mut self, id: GlobalId, span: Span, interface: &mut Interface) -> Result<(), Error> {
        let global = &self.module.globals[id];
        self.qualifiers(global, span)?;
        if let Some(built_in) = interface.built_ins.get(&id).copied() {
            if self.stage == Stage::Fragment && global.space == Space::Input && needs_flat(self.module, global.ty) {
                interface.flat.insert(id);
            }
            interface.add_user(id, self.stage);
            self.built_in(global, built_in, span)?;
            let mesh = self.entry.modes.mesh.filter(|_| built_in.is_per_vertex());
            interface.warnings.extend(mesh.and_then(|mesh| self.misfit(global, mesh)));
            return Ok(());
        }
        let what = || format!("the '{}' variable '{}'", global.space.name(), global.name);
        if let Space::Input | Space::Output = global.space {
            let stages = Stages::with(|row| varyings(row, global) != Varyings::None);
            return self.varying(id, interface).and(self.require_stage(stages, span, what));
        }
        self.require_stage(global.space.row().stages, span, what)?;
        if global.space.row().is_single { self.single(global) } else { Ok(()) }
    }

    fn qualifiers(&self, global: &Global, span: Span) -> Result<(), Error> {
        global.qualifiers.iter().try_for_each(|qualifier| {
            let stages = if global.space == Space::Output { qualifier.row().outputs } else { qualifier.row().inputs };
            let what = || format!("the {} '{}', with '.{}',", global.space.name(), global.name, qualifier.name());
            if stages == Stages::NONE {
                return Err(Error::new(global.span, format!("no {} has '.{}'", global.space.name(), qualifier.name())));
            }
            self.require_stage(stages, span, what)
        })
    }

    fn single(&mut self, global: &'m Global) -> Result<(), Error> {
        let Some(other) = self.singles.iter().find(|other| other.space == global.space) else {
            self.singles.push(global);
            return Ok(());
        };
        let (what, help) = match global.space {
            Space::PushConstant => ("block of push constants".into(), "put their fields in one struct"),
            space => (format!("'{}' variable", space.name()), "declare one, with one type"),
        };
        Err(Error::new(global.span, format!("'{}' uses more than one {what}", self.entry.name))
            .note(other.span, format!("the other is '{}'", other.name))
            .help(help))
    }

    fn varying(&mut self, id: GlobalId, interface: &mut Interface) -> Result<(), Error> {
        let global = &self.module.globals[id];
        let (kind, is_per_corner) =
            (varyings(self.stage.row(), global), global.qualifiers.contains(Qualifier::PerVertex));
        let is_arrayed = is_per_corner || (kind == Varyings::Arrayed && !global.qualifiers.contains(Qualifier::Patch));
        self.locations.claim(self.module, global, self.item_type(global, is_arrayed)?)?;
        // All stages agree, as pipelines that are linked from parts require.
        let is_flat = matches!(global.decoration, Some(Decoration::Flat(_))) || needs_flat(self.module, global.ty);
        if is_flat && !is_per_corner && matches!(kind, Varyings::Stage | Varyings::Arrayed) {
            interface.flat.insert(id);
        }
        if !is_arrayed {
            return Ok(());
        }
        interface.arrayed.insert(id);
        match self.entry.modes.mesh {
            Some(mesh) if global.qualifiers.contains(Qualifier::PerPrimitive) => {
                self.require_length(global, global.span, mesh.max_primitives, "primitives")
            }
            Some(mesh) => {
                interface.warnings.extend(self.misfit(global, mesh));
                Ok(())
            }
            None => self.vertex_count(global),
        }
    }

    fn built_in(&self, global: &Global, variable: &BuiltInVariable, span: Span) -> Result<(), Error> {
        let (stages, direction) =
            if global.space == Space::Input { (variable.inputs, "input") } else { (variable.outputs, "output") };
        let name = variable.name;
        if stages == Stages::NONE {
            let other = if global.space == Space::Input { "output" } else { "input" };
            return Err(Error::new(span, format!("the built-in '{name}' is not an {direction}"))
                .help(format!("it is only ever an {other}")));
        }
        self.require_stage(stages, span, || format!("the built-in {direction} '{name}'"))?;
        let is_arrayed = varyings(self.stage.row(), global) == Varyings::Arrayed
            && (variable.is_per_vertex() || self.stage == Stage::Mesh);
        let item = self.item_type(global, is_arrayed)?;
        if !variable.kind.admits(self.module, item, self.stage == Stage::Kernel) {
            let (expected, found) = (variable.kind.spelling(), self.module.type_name(item));
            return Err(Error::new(
                global.span,
                format!("the built-in '{name}' has the type '{expected}', not '{found}'"),
            ));
        }
        match self.entry.modes.mesh {
            Some(mesh) => self.mesh_built_in(global, variable, mesh, span),
            None if is_arrayed => self.vertex_count(global),
            None => Ok(()),
        }
    }

    fn mesh_built_in(
        &self,
        global: &Global,
        variable: &BuiltInVariable,
        mesh: MeshModes,
        span: Span,
    ) -> Result<(), Error> {
        let needed = match variable.built_in {
            BuiltIn::PrimitivePointIndicesEXT => MeshTopology::Points,
            BuiltIn::PrimitiveLineIndicesEXT => MeshTopology::Lines,
            BuiltIn::PrimitiveTriangleIndicesEXT => MeshTopology::Triangles,
            _ if variable.is_per_primitive() => mesh.topology,
            _ => return Ok(()),
        };
        if needed != mesh.topology {
            let message =
                format!("'{}' does not suit the primitives that '{}' outputs", variable.name, self.entry.name);
            return Err(Error::new(span, message));
        }
        self.require_length(global, span, mesh.max_primitives, "primitives")
    }

    /// The warning for a mesh shader's output for vertices, if it has not an item for each.
    fn misfit(&self, global: &Global, mesh: MeshModes) -> Option<Error> {
        let warning = self.require_length(global, global.span, mesh.max_vertices, "vertices").err()?;
        let warning = warning.note(self.entry.span, format!("'{}' has that 'max_vertices'", self.entry.name));
        let suits_primitives = self.module.shape(global.ty).count() == mesh.max_primitives;
        Some(if suits_primitives {
            warning.help("for one for each primitive, add '.per_primitive = true'")
        } else {
            warning
        })
    }

    /// Checks an array with an item for each vertex of a primitive or a patch. Only the pipeline knows the size of a
    /// patch that comes in.
    fn vertex_count(&self, global: &Global) -> Result<(), Error> {
        let modes = &self.entry.modes;
        let count = match (modes.geometry, modes.patch) {
            (Some(geometry), _) => geometry.input.row().vertices,
            (_, Some(vertices)) if global.space == Space::Output => vertices,
            _ if self.stage == Stage::Fragment && self.module.shape(global.ty).count() > CORNERS => CORNERS,
            _ => return Ok(()),
        };
        self.require_length(global, global.span, count, "vertices")
    }

    fn require_length(&self, global: &Global, span: Span, count: u32, what: &str) -> Result<(), Error> {
        if self.module.shape(global.ty).count() == count {
            return Ok(());
        }
        Err(Error::new(span, format!("'{}' must have one element for each of the {count} {what}", global.name)))
    }

    /// The type of a variable, or of its item for each vertex or primitive.
    fn item_type(&self, global: &Global, is_arrayed: bool) -> Result<Type, Error> {
        match (global.ty, self.module.shape(global.ty)) {
            _ if !is_arrayed => Ok(global.ty),
            (Type::Defined(_), Shape::Sequence { element, .. }) => Ok(element),
            _ => {
                let (name, direction, stage) = (&global.name, global.space.name(), self.stage.with_article());
                let error =
                    Error::new(global.span, format!("'{name}' is an {direction} of {stage}, and must be an array"));
                Err(error.help(match self.stage {
                    Stage::Mesh => "give it one element for each vertex or primitive",
                    Stage::Geometry | Stage::Fragment => "give it one element for each vertex",
                    _ => "give it one element for each vertex, or add '.patch = true'",
                }))
            }
        }
    }
}

/// The other end of an input or an output.
fn varyings(stage: &StageRow, global: &Global) -> Varyings {
    if global.space == Space::Input { stage.inputs } else { stage.outputs }
}
