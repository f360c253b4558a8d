//! Which of a module's resources a host must give to each entry point.

use rspirv::spirv::{Decoration, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Annotations;
use super::interface::Reader;
use super::types::Types;
use crate::spirv::operands::OperandReader;
use crate::spirv::{Function, Module, VIEW_NAME};

/// What Vulkan calls an entry point's static uses.
pub struct Reach {
    /// Positions in [`Reflection::resources`](super::Reflection::resources).
    pub resources: Vec<usize>,
    /// Positions in [`Reflection::push_constants`](super::Reflection::push_constants).
    pub push_constants: Vec<usize>,
}

impl Module {
    /// One for each entry point, in order.
    pub(crate) fn reach(&self) -> Vec<Reach> {
        let annotations = Annotations::new(self);
        let types = Types::new(self, &annotations);
        let reader = Reader { module: self, annotations: &annotations, types: &types };
        let operands = OperandReader::new(self);
        let mentions = self.functions().map(|function| (function.id(), mentions(&function, &operands))).collect();
        self.entry_points().map(|entry| reader.reach(&reached_from(entry.function, &mentions))).collect()
    }
}

fn reached_from(function: u32, mentions: &FxHashMap<u32, FxHashSet<u32>>) -> FxHashSet<u32> {
    let (mut reached, mut pending) = (FxHashSet::default(), vec![function]);
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            pending.extend(mentions.get(&id).into_iter().flatten());
        }
    }
    reached
}

/// Every id in a function. Any operand of an unknown instruction may be one.
fn mentions(function: &Function<'_>, operands: &OperandReader) -> FxHashSet<u32> {
    let mut ids = FxHashSet::default();
    for instruction in function.blocks().flat_map(|block| block.instructions) {
        let walked = operands.walk_ids(instruction, |position| ids.extend(instruction.words().get(position)));
        if walked.is_err() || instruction.op().is_none() {
            ids.extend(instruction.operands());
        }
    }
    ids
}

impl Reader<'_> {
    fn reach(&self, reached: &FxHashSet<u32>) -> Reach {
        let number = |id, decoration| self.annotations.get((id, None), decoration).unwrap_or(0);
        let place = |id| (number(id, Decoration::DescriptorSet), number(id, Decoration::Binding));
        let mut resources: Vec<u32> =
            self.globals().map(|global| global.id).filter(|&id| self.resource_of(id).is_some()).collect();
        resources.sort_by_key(|&id| place(id));
        let mut used: Vec<bool> = resources.iter().map(|id| reached.contains(id)).collect();
        // A view is not listed, so the buffer that it shows stands for it.
        for view in self.globals().filter(|global| global.variable.name == VIEW_NAME && reached.contains(&global.id)) {
            let shown: Vec<usize> = (0..resources.len()).filter(|&at| place(resources[at]) == place(view.id)).collect();
            if !shown.iter().any(|&at| used[at]) {
                shown.into_iter().for_each(|at| used[at] = true);
            }
        }
        let blocks = self.globals().filter(|global| global.class == StorageClass::PushConstant);
        Reach { resources: positions(used), push_constants: positions(blocks.map(|block| reached.contains(&block.id))) }
    }
}

fn positions(flags: impl IntoIterator<Item = bool>) -> Vec<usize> {
    flags.into_iter().enumerate().filter(|&(_, is_set)| is_set).map(|(position, _)| position).collect()
}
