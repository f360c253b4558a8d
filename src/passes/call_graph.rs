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
    /// Callees before their callers.
    pub order: Vec<FunctionId>,
    pub calls: Table<FunctionId, Vec<Call>>,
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
    /// Fails if a function can call itself.
    pub fn new(
        module: &Module,
        roots: impl IntoIterator<Item = FunctionId>,
        summaries: &Summaries,
    ) -> Result<Self, Error> {
        let count = module.functions.len();
        let (calls, reached_by) = (vec![Vec::new(); count].into(), vec![None; count].into());
        let visits = vec![Visit::Pending; count].into();
        let mut graph = Self { order: Vec::new(), calls, visits, reached_by, extents: Vec::new() };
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
                Visit::Active => return Err(graph.recursion_error(module, call)),
                Visit::Pending => {
                    graph.reached_by[call.callee] = Some(call);
                    stack.push((call.callee, 0));
                }
                Visit::Done => {}
            }
        }
        Ok(graph)
    }

    /// Whether a function is a root, or a root calls it however indirectly.
    pub fn reaches(&self, function: FunctionId) -> bool {
        self.visits[function] == Visit::Done
    }

    /// A function, then all that it calls however indirectly.
    pub fn reached_from(&self, root: FunctionId) -> Vec<FunctionId> {
        let mut is_seen: Table<FunctionId, bool> = vec![false; self.calls.len()].into();
        let (mut reached, mut next) = (vec![root], 0);
        while let Some(&function) = reached.get(next) {
            let callees = self.calls[function].iter().map(|call| call.callee);
            reached.extend(callees.filter(|&callee| !std::mem::replace(&mut is_seen[callee], true)));
            next += 1;
        }
        reached
    }

    fn recursion_error(&self, module: &Module, call: Call) -> Error {
        let name = &module.functions[call.callee].name;
        let error =
            Error::new(call.span, format!("'{name}' is called recursively at run time, and a GPU has no call stack"));
        self.with_chain(module, call.caller, error)
            .help("use a loop with an array as its stack, or make the depth comptime")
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

    /// The functions in groups, such that each calls only into earlier groups.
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
