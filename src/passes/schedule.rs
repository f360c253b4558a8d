//! Runs a pass on many functions at once.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Options;
use crate::budget::{self, Limit};
use crate::diagnostic::Error;
use crate::ir::{Function, FunctionId, Module};
use crate::parallel;
use crate::source::Span;

/// Starting a thread takes about as long as optimising this many instructions.
const INSTRUCTIONS_PER_THREAD: usize = 4000;

/// Counts the instructions that no region lists too.
pub fn instruction_count(module: &Module, functions: &[FunctionId]) -> usize {
    functions.iter().map(|&id| module.functions[id].instructions.len()).sum()
}

/// How many threads are worth starting for some functions.
pub fn jobs_for(module: &Module, functions: &[FunctionId], options: &Options) -> usize {
    options.jobs.min(1 + instruction_count(module, functions) / INSTRUCTIONS_PER_THREAD)
}

/// Runs a pass on each of some functions, which see one another as declarations meanwhile.
///
/// A function that is past a limit stops the rest, and is the only error.
pub fn transform<Output: Send>(
    module: &mut Module,
    ids: &[FunctionId],
    options: &Options,
    pass: impl Fn(&Module, FunctionId, &mut Function) -> Result<Output, Error> + Sync,
) -> Result<Vec<Output>, Vec<Error>> {
    let jobs = jobs_for(module, ids, options);
    let take = |&id: &FunctionId| {
        let declaration = module.functions[id].declaration();
        (id, std::mem::replace(&mut module.functions[id], declaration))
    };
    let mut functions: Vec<_> = ids.iter().map(take).collect();
    let (total, past_limit) = (AtomicUsize::new(0), OnceLock::new());
    let outcomes = parallel::map(jobs, functions.iter_mut().collect(), |(id, function)| {
        if let Some(error) = past_limit.get() {
            return Err(Error::clone(error));
        }
        let outcome = pass(module, *id, function).and_then(|output| {
            let size = function.instructions.len();
            let is_within = Limit::Instructions.admits(total.fetch_add(size, Ordering::Relaxed) + size);
            if is_within { Ok(output) } else { Err(Limit::Instructions.error(Span::default())) }
        });
        if let Err(error) = &outcome
            && budget::is_past_a_limit(error)
        {
            past_limit.get_or_init(|| error.clone());
        }
        outcome
    });
    functions.into_iter().for_each(|(id, function)| module.functions[id] = function);
    if let Some(error) = past_limit.into_inner() {
        return Err(vec![error.or_at(module.entry_points.first().map_or(Span::default(), |entry| entry.span))]);
    }
    let errors: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).cloned().collect();
    if errors.is_empty() { Ok(outcomes.into_iter().flatten().collect()) } else { Err(errors) }
}
