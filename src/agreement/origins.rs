//! The way back from the variables of a module to their declarations.

use crate::ir::{self, Decoration, Space};
use crate::passes::Interface;
use crate::source::Span;
use crate::spirv::ExecutionModel;
use crate::spirv::reflect::usage::StageUsage;

#[derive(Clone, Debug, Default)]
pub struct Origins(Vec<Entry>);

#[derive(Clone, Debug)]
struct Entry {
    name: String,
    model: ExecutionModel,
    span: Span,
    variables: Vec<Origin>,
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub name: String,
    pub span: Span,
    slot: Slot,
}

/// A location, or a set and a binding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    Input(u32),
    Output(u32),
    Binding(u32, u32),
}

impl Origins {
    pub fn of(module: &ir::Module, interface: &Interface) -> Self {
        let entry = |(entry, globals): (&ir::EntryPoint, &Vec<ir::GlobalId>)| Entry {
            name: entry.name.clone(),
            model: entry.stage.row().model,
            span: entry.span,
            variables: globals.iter().filter_map(|&id| Origin::of(&module.globals[id])).collect(),
        };
        Self(module.entry_points.iter().zip(&interface.globals).map(entry).collect())
    }

    pub fn entry_point(&self, stage: &StageUsage) -> Span {
        self.entry(stage).map(|entry| entry.span).unwrap_or_default()
    }

    /// Where several variables share a slot, `name` tells them apart.
    pub fn variable(&self, stage: &StageUsage, slot: Slot, name: &str) -> Option<&Origin> {
        let candidates = self.entry(stage)?.variables.iter().filter(|origin| origin.slot == slot);
        candidates.min_by_key(|origin| origin.name != name)
    }

    fn entry(&self, stage: &StageUsage) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.name == stage.name && entry.model == stage.model)
    }
}

impl Origin {
    fn of(global: &ir::Global) -> Option<Self> {
        let slot = match (global.decoration?, global.space) {
            (Decoration::Descriptor { set, binding }, _) => Slot::Binding(set, binding),
            (Decoration::Location(location) | Decoration::Flat(location), Space::Input) => Slot::Input(location),
            (Decoration::Location(location) | Decoration::Flat(location), _) => Slot::Output(location),
        };
        Some(Self { name: global.name.clone(), span: global.span, slot })
    }
}
