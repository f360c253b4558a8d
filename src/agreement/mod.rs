//! Whether the stages of a pipeline agree on their varyings and their bindings.
//!
//! This reads finished modules, so it treats those of any compiler alike. Source only adds names and places.

mod bindings;
mod origins;
mod pairing;
mod varyings;

use std::path::Path;

pub use self::origins::Origins;
use self::origins::Slot;
use crate::diagnostic::Error;
use crate::report::{Diagnostic, Severity};
use crate::source::{SourceMap, Span};
use crate::spirv::reflect::usage::{StageUsage, Usage};
use crate::spirv::reflect::{Type, TypeIndex, Variable};
use crate::spirv::{ExecutionModel, Module};

/// A module, and what it was compiled from.
pub struct Unit<'a> {
    pub path: &'a Path,
    pub module: &'a Module,
    pub source: Option<(&'a Origins, &'a SourceMap)>,
}

/// An entry point of one of the units.
struct Stage<'a> {
    unit: &'a Unit<'a>,
    /// Whether it is in the only unit, so that a message need not name its file.
    is_alone: bool,
    module: &'a Usage,
    usage: &'a StageUsage,
}

/// A variable of a stage, as a message shows it.
struct Mention<'a> {
    stage: &'a Stage<'a>,
    /// In quotes, or a phrase if it has none.
    name: String,
    span: Span,
}

/// The warnings about the pipelines that the entry points of some modules make.
pub fn check(units: &[Unit]) -> Vec<Diagnostic> {
    let models = units.iter().flat_map(|unit| unit.module.entry_points()).filter_map(|entry| entry.model);
    if models.filter(|model| !matches!(model, ExecutionModel::GLCompute | ExecutionModel::Kernel)).count() < 2 {
        return Vec::new();
    }
    let modules: Vec<_> = units.iter().map(|unit| unit.module.usage()).collect();
    let is_alone = units.len() == 1;
    let mut stages = Vec::new();
    for (unit, module) in units.iter().zip(&modules) {
        stages.extend(module.stages.iter().map(|usage| Stage { unit, is_alone, module, usage }));
    }
    let mut warnings = Vec::new();
    // For each stage, the one before it, where there is no doubt which that is.
    let mut producers = Vec::new();
    for consumer in &stages {
        let candidates = pairing::producers(consumer, &stages);
        let faults = candidates.iter().map(|&producer| varyings::disagreements(&stages[producer], consumer));
        warnings.extend(faults.min_by_key(Vec::len).unwrap_or_default());
        producers.push(if let [only] = candidates[..] { Some(only) } else { None });
    }
    let is_opengl = modules.iter().any(|module| module.is_opengl);
    for (earlier, later) in pairing::companions(&stages, &producers) {
        warnings.extend(bindings::disagreements(&stages[earlier], &stages[later], is_opengl));
    }
    warnings
}

impl<'a> Stage<'a> {
    fn ty(&self, index: TypeIndex) -> &'a Type {
        &self.module.types[index.0]
    }

    fn shares_a_unit_with(&self, other: &Self) -> bool {
        std::ptr::eq(self.unit, other.unit)
    }

    /// Such as "the vertex shader 'main' of 'sky.spv'".
    fn describe(&self) -> String {
        let own = format!("the {} shader '{}'", pairing::stage_name(self.usage.model), self.usage.name);
        if self.is_alone { own } else { format!("{own} of '{}'", self.unit.path.display()) }
    }

    /// The entry point itself.
    fn itself(&'a self) -> Mention<'a> {
        let span = self.unit.source.map(|(origins, _)| origins.entry_point(self.usage)).unwrap_or_default();
        Mention { stage: self, name: format!("'{}'", self.usage.name), span }
    }

    /// The variable's name in the source, since a module may be stripped.
    fn name_of(&self, variable: &'a Variable, slot: Slot) -> &'a str {
        let origin = self.unit.source.and_then(|(origins, _)| origins.variable(self.usage, slot, &variable.name));
        origin.map_or(&variable.name, |origin| &origin.name)
    }

    fn mention(&'a self, variable: &'a Variable, slot: Slot) -> Mention<'a> {
        let origin = self.unit.source.and_then(|(origins, _)| origins.variable(self.usage, slot, &variable.name));
        let name = match (self.name_of(variable, slot), slot) {
            ("", Slot::Input(..)) => "an input".into(),
            ("", Slot::Output(..)) => "an output".into(),
            ("", Slot::Binding(..)) => "a resource".into(),
            (name, _) => format!("'{name}'"),
        };
        Mention { stage: self, name, span: origin.map_or(self.itself().span, |origin| origin.span) }
    }
}

impl Mention<'_> {
    /// A warning here, with some advice and with a note at the other side.
    fn warn(&self, message: String, advice: &str, other: &Mention) -> Diagnostic {
        let note = other.say(Severity::Note, format!("{} is declared here", other.name));
        let notes = [Diagnostic::note(advice)].into_iter().chain(note.location.is_some().then_some(note));
        Diagnostic { notes: notes.collect(), ..self.say(Severity::Warning, message) }
    }

    fn say(&self, severity: Severity, message: String) -> Diagnostic {
        match self.stage.unit.source {
            Some((_, sources)) => Diagnostic::new(severity, Error::new(self.span, message), sources),
            None => Diagnostic { severity, ..Diagnostic::general(message) },
        }
    }
}
