//! Who calls whom: the order for bottom-up work, recursion, and the calls that lead to an error.

use std::ops::Range;

use super::summary::{Call, Summaries};
use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{FunctionId, Module};

/// A longer chain of calls is cut short.
const MAX_CHAIN_NOTES: usize = 32;

/// The functions that some roots reach.
pub struct CallGraph {
    /// Callees before their callers, except within a cycle.
    pub order: Vec<FunctionId>,
    pub calls: Table<FunctionId, Vec<Call>>,
    has_cycle: bool,
    visits: Table<FunctionId, Visit>,
    /// The call through which each function was first reached.
    reached_by: Table<FunctionId, Option<Call>>,
    /// The source offsets that each function's instructions span.
    extents: Vec<(Range<u32>, FunctionId)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Pending,
    Active,
    Done,
}

impl CallGraph {
    pub fn new(module: &Module, roots: impl IntoIterator<Item = FunctionId>, summaries: &Summaries) -> Self {
        let count = module.functions.len();
        let (calls, reached_by) = (vec![Vec::new(); count].into(), vec![None; count].into());
        let visits = vec![Visit::Pending; count].into();
        let mut graph = Self { order: Vec::new(), calls, has_cycle: false, visits, reached_by, extents: Vec::new() };
        let mut stack: Vec<_> = roots.into_iter().map(|root| (root, 0)).collect();
        stack.reverse();
        while let Some((function, next)) = stack.pop() {
            match graph.visits[function] {
                Visit::Done => continue,
                Visit::Pending => {
                    graph.calls[function].clone_from(&summaries[function].calls);
                    graph.extents.push((summaries[function].extent.clone(), function));
                }
                Visit::Active => {}
            }
            let Some(&call) = graph.calls[function].get(next) else {
                graph.visits[function] = Visit::Done;
                graph.order.push(function);
                continue;
            };
            graph.visits[function] = Visit::Active;
            stack.push((function, next + 1));
            match graph.visits[call.callee] {
                Visit::Active => graph.has_cycle = true,
                Visit::Pending => {
                    graph.reached_by[call.callee] = Some(call);
                    stack.push((call.callee, 0));
                }
                Visit::Done => {}
            }
        }
        graph
    }

    /// Whether a function is a root, or a root calls it however indirectly.
    pub fn reaches(&self, function: FunctionId) -> bool {
        self.visits[function] == Visit::Done
    }

    /// A function, then all that it calls however indirectly.
    pub fn reached_from(&self, root: FunctionId) -> Vec<FunctionId> {
        let mut is_seen: Table<FunctionId, bool> = vec![false; self.calls.len()].into();
        is_seen[root] = true;
        let (mut reached, mut next) = (vec![root], 0);
        while let Some(&function) = reached.get(next) {
            let callees = self.calls[function].iter().map(|call| call.callee);
            reached.extend(callees.filter(|&callee| !std::mem::replace(&mut is_seen[callee], true)));
            next += 1;
        }
        reached
    }

    /// The largest groups of functions in which each can call all, itself included. Callees' groups come first.
    ///
    /// This is Kosaraju's method: the last function to be finished that has no group yet starts one, with all that
    /// can call it.
    pub fn cycles(&self) -> Vec<Vec<FunctionId>> {
        if !self.has_cycle {
            return Vec::new();
        }
        let mut callers: Table<FunctionId, Vec<FunctionId>> = vec![Vec::new(); self.calls.len()].into();
        self.order.iter().flat_map(|&id| &self.calls[id]).for_each(|call| callers[call.callee].push(call.caller));
        let mut is_grouped: Table<FunctionId, bool> = vec![false; self.calls.len()].into();
        let mut cycles = Vec::new();
        for &first in self.order.iter().rev() {
            let (mut group, mut pending) = (Vec::new(), vec![first]);
            while let Some(function) = pending.pop() {
                if !std::mem::replace(&mut is_grouped[function], true) {
                    group.push(function);
                    pending.extend(&callers[function]);
                }
            }
            if group.len() > 1 || (group.len() == 1 && callers[first].contains(&first)) {
                cycles.push(group);
            }
        }
        cycles.reverse();
        cycles
    }

    /// Adds a note for each call on the way to `function`, innermost first.
    pub fn with_chain(&self, module: &Module, function: FunctionId, error: Error) -> Error {
        let calls = std::iter::successors(self.reached_by[function], |call| self.reached_by[call.caller]);
        calls.take(MAX_CHAIN_NOTES).fold(error, |error, call| {
            let (callee, caller) = (&module.functions[call.callee].name, &module.functions[call.caller].name);
            error.note(call.span, format!("'{callee}' is called from '{caller}' here"))
        })
    }

    /// The same for an error in code that may have been inlined since this graph was made.
    pub fn trace(&self, module: &Module, error: Error) -> Error {
        let around = self.extents.iter().filter(|(extent, _)| extent.contains(&error.span.start));
        match around.min_by_key(|(extent, _)| extent.len()) {
            Some(&(_, function)) => self.with_chain(module, function, error),
            None => error,
        }
    }

    /// The functions in groups, such that each calls only into earlier groups, unless the call closes a cycle.
    pub fn levels(&self) -> Vec<Vec<FunctionId>> {
        let mut heights: Table<FunctionId, usize> = vec![0; self.calls.len()].into();
        let mut levels: Vec<Vec<FunctionId>> = Vec::new();
        for &function in &self.order {
            let height = self.calls[function].iter().map(|call| heights[call.callee] + 1).max().unwrap_or(0);
            heights[function] = height;
            levels.resize_with(levels.len().max(height + 1), Vec::new);
            levels[height].push(function);
        }
        levels
    }
}
